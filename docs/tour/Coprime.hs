-- For each n up to a limit, counts the numbers below it that share no factor with it.
import Control.Parallel.Strategies

totient :: Int -> Int
totient n = length [k | k <- [1 .. n], gcd n k == 1]

chunks :: Int -> [a] -> [[a]]
chunks _ [] = []
chunks size xs = take size xs : chunks size (drop size xs)

main :: IO ()
main = print (sum (concat results))
  where results = parMap rseq (map totient) (chunks 5000 [1 .. 8000])
