-- Leaks threads that are blocked in STM, and pinned arrays.
import Control.Concurrent
import Control.Monad
import Foreign.ForeignPtr
import GHC.Conc
import System.Mem

main :: IO ()
main = do
  done <- newTVarIO False
  kept <- forM [1 .. 40 :: Int] $ \_ -> do
    replicateM_ 100 $ forkIO $ atomically $ readTVar done >>= \isDone -> unless isDone retry
    threadDelay 20000
    performGC
    mallocForeignPtrBytes 10000 :: IO (ForeignPtr ())
  atomically (writeTVar done True)
  mapM_ touchForeignPtr kept
