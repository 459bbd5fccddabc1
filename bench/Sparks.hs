-- | Makes small sparks until its eventlog is large enough. Built and run by
-- make-big-log, with the same arguments as Churn.hs.
module Main (main) where

import Control.Exception (evaluate)
import Control.Monad (unless)
import GHC.Conc (par, pseq)
import System.Directory (getFileSize)
import System.Environment (getArgs)

-- | Sums a range by halves, with a spark for each split.
total :: Int -> Int -> Int
total low high
  | high - low < 16 = sum (reverse [i * i `rem` 1009 | i <- [low .. high]])
  | otherwise       = left `par` (right `pseq` left + right)
  where
    middle = (low + high) `quot` 2
    left = total low middle
    right = total (middle + 1) high

main :: IO ()
main = do
  count : limit <- getArgs
  let isFull = case limit of
        [file, bytes] -> (>= read bytes) <$> getFileSize file
        _             -> pure False
      loop n = do
        full <- isFull
        unless (full || n >= read count * 256) $ do
          _ <- evaluate (total n (n + 50000))
          loop (n + 50000)
  loop (0 :: Int)
