-- | The fields are lazy, so both build a chain of thunks that the last line forces.
import Data.IORef
import Control.Monad
data S = S Int Double
main = do
  r <- newIORef (S 0 0)
  forM_ [1..3000000::Int] $ \i -> do
    modifyIORef' r (\(S n s) -> S (n+1) (s+fromIntegral (length (show i))))
  S n s <- readIORef r
  print (s/fromIntegral n)
