-- Meets signals in the way that its argument names. It prints "ready" once it is prepared.
import Control.Concurrent
import Control.Monad
import Debug.Trace
import System.Environment
import System.Exit
import System.IO
import System.Posix.Signals

main :: IO ()
main = do
  hSetBuffering stdout LineBuffering
  [mode] <- getArgs
  done <- newEmptyMVar
  let on signal action = void (installHandler signal (Catch action) Nothing)
      finish = putMVar done ()
  -- "stubborn" survives every SIGINT; "handler" also has a use for SIGTERM.
  when (mode `elem` ["stubborn", "handler"]) $ on sigINT (putStrLn "interrupted")
  when (mode == "handler") $ on sigTERM (putStrLn "terminated" >> finish)
  traceMarkerIO "ready"
  putStrLn "ready"
  when (mode == "echo") $ getLine >>= putStrLn . ("got " ++) >> finish
  _ <- forkIO (forever (threadDelay 10000))
  takeMVar done
  exitWith (ExitFailure 9)
