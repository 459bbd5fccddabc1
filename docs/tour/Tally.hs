-- | Adds up two million sales by shop, with the space leak that ../tour.md finds.
module Main (main) where

import Data.List (foldl')
import qualified Data.Map as Map

tally :: [(Int, Int)] -> Map.Map Int Int
tally = foldl' add Map.empty
  where add totals (shop, price) = Map.insertWith (+) shop price totals

main :: IO ()
main = print (tally sales Map.! 7)
  where sales = [(n `mod` 100, n `mod` 997) | n <- [1 .. 2000000]]
