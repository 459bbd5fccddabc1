-- | The program behind example.eventlog: a small search engine that reads
-- documents on one core, indexes them with sparks, then serves queries.
--
-- To record it, with no environment and no paths in the log:
--
-- > ghc -O -threaded -eventlog -rtsopts -outputdir build Example.hs -o example
-- > env -i ./example +RTS -N4 -A8m -qg -l
module Main (main) where

import Control.Concurrent
import Control.Exception (bracket_, evaluate)
import Control.Monad
import qualified Data.IntMap.Strict as IntMap
import Data.List (foldl')
import Debug.Trace (traceEventIO, traceMarkerIO)
import GHC.Conc
import System.Mem (performMajorGC)

type Documents = IntMap.IntMap Int

-- | Computation that allocates in proportion to its first argument.
work :: Int -> Int -> Int
work rounds seed = foldl' (+) 0 [digest (seed + i) | i <- [1 .. rounds]]
  where digest n = foldl' (+) 0 (reverse [n * i `rem` 1009 | i <- [1 .. 500]])
{-# NOINLINE work #-}

label :: String -> IO ()
label name = myThreadId >>= (`labelThread` name)

spanned :: String -> IO a -> IO a
spanned name = bracket_ (traceEventIO ("START " ++ name)) (traceEventIO ("STOP " ++ name))

-- | Serial: the heap grows while the other capabilities idle.
readDocuments :: IO Documents
readDocuments = foldM readFolder IntMap.empty [0 .. 11]
  where
    readFolder documents folder = spanned ("read " ++ show folder) $ do
      _ <- evaluate (work 500 folder)
      evaluate (foldl' add documents [folder * 25000 .. folder * 25000 + 24999])
    add documents key = IntMap.insert key (key * 31) documents

-- | Parallel: each shard is a wave of sparks.
buildIndex :: Documents -> IO ()
buildIndex documents = forM_ [0 .. 4] $ \shard -> spanned ("shard " ++ show shard) $ do
  let parts = [work 130 (documents IntMap.! (shard * 1000 + i)) | i <- [1 .. 48]]
  evaluate (foldr par () parts `pseq` sum (reverse parts))

-- | Concurrent: the workers sleep, compute, and queue for one lock.
serve :: IO ()
serve = do
  cache <- newMVar 0
  running <- newTVarIO workers
  forM_ [1 .. workers] $ \worker -> forkOn worker $ do
    label ("worker-" ++ show worker)
    forM_ [1 .. 16] $ \n -> do
      threadDelay (1000 * (1 + (worker * n) `rem` 7))
      spanned ("query " ++ show (worker * 100 + n)) $ do
        hits <- evaluate (work 130 (worker * n))
        modifyMVar_ cache $ \total -> evaluate (total + work 60 hits)
    atomically (readTVar running >>= writeTVar running . subtract 1)
  atomically (readTVar running >>= \n -> when (n > 0) retry)
  where workers = 8 :: Int

main :: IO ()
main = runInUnboundThread $ do
  label "main"
  traceMarkerIO "read documents"
  documents <- readDocuments
  performMajorGC
  traceMarkerIO "build index"
  buildIndex documents
  performMajorGC
  traceMarkerIO "serve queries"
  serve
  performMajorGC
