import Debug.Trace
fib :: Int -> Integer
fib n = if n < 2 then 1 else fib (n-1) + fib (n-2)
größe :: Int -> Int
größe n = length (show (product [1..toInteger n]))
main = do
  print ({-# SCC "a/b\\c" #-} fib 31)
  print (größe 30000)
