-- | The program behind example.eventlog: a small search engine that reads
-- documents, indexes them with sparks, and then serves queries. Its fault is
-- in the index: the shards are uneven, so one spark runs on alone at the end.
--
-- To record it, on a quiet machine, with no environment and no paths in the log:
--
-- > ghc -O -threaded -eventlog -rtsopts -outputdir build Example.hs -o example
-- > env -i ./example +RTS -N2 -A32m -lf
module Main (main) where

import Control.Concurrent
import Control.Exception (bracket_, evaluate)
import Control.Monad
import qualified Data.IntMap.Strict as IntMap
import Data.List (foldl')
import Debug.Trace (traceEventIO, traceMarkerIO)
import GHC.Conc

type Documents = IntMap.IntMap Int

-- | Computation that takes time in proportion to its first argument.
work :: Int -> Int -> Int
work rounds seed = foldl' (+) 0 [digest (seed + i) | i <- [1 .. rounds]]
  where digest n = foldl' mix 0 (reverse [n * i | i <- [1 .. 100]])
        mix total n = foldl' (\t i -> (t * 31 + i) `rem` 1009) (total + n) [1 .. 8]
{-# NOINLINE work #-}

spanned :: String -> IO a -> IO a
spanned name = bracket_ (traceEventIO ("START " ++ name)) (traceEventIO ("STOP " ++ name))

-- | Runs the jobs in labelled threads, spread over the capabilities.
inThreads :: String -> [IO a] -> IO [a]
inThreads name jobs = mapM takeMVar =<< zipWithM start [0 ..] jobs
  where
    start number job = do
      result <- newEmptyMVar
      _ <- forkOn number $ do
        myThreadId >>= (`labelThread` (name ++ "-" ++ show number))
        putMVar result =<< job
      pure result

-- | Two readers fill the heap, which the collector has to copy.
readDocuments :: IO Documents
readDocuments = IntMap.unions <$> inThreads "reader" [reader [0 .. 3], reader [4 .. 7]]
  where
    reader = foldM readFolder IntMap.empty
    readFolder documents folder = spanned "read folder" $ do
      _ <- evaluate (work 9000 folder)
      evaluate (foldl' add documents [folder * 50000 .. folder * 50000 + 49999])
    add documents key = IntMap.insert key (key * 31) documents

-- | A spark for each shard, while this thread builds the dictionary. The last
-- shard is far larger than the others.
buildIndex :: Documents -> IO Int
buildIndex documents = evaluate (foldr par () shards `pseq` dictionary `pseq` sum shards + dictionary)
  where
    sizes = [7000, 10000, 8000, 11000, 7000, 9000, 100000]
    shards = [work size (documents IntMap.! size) | size <- sizes]
    dictionary = work 60000 (IntMap.size documents)

-- | Workers wait for a query, search, and rank what they found.
serve :: Documents -> IO ()
serve documents = void $ inThreads "worker" (map worker [1 .. 4])
  where
    worker number = forM_ [1 .. 10] $ \n -> do
      threadDelay (4000 * (2 + (number * n) `rem` 5))
      spanned (show (number * 100 + n) ++ " query") $ do
        hits <- spanned "search" $ evaluate (work (800 + 150 * (n `rem` 4)) (documents IntMap.! n))
        spanned "rank" $ evaluate (work 400 hits)

main :: IO ()
main = do
  traceMarkerIO "read documents"
  documents <- readDocuments
  traceMarkerIO "build index"
  _ <- buildIndex documents
  traceMarkerIO "serve queries"
  serve documents
