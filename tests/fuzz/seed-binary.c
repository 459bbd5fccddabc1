/* Gives the samples of a fuzzed perf.data a symbol and some lines to fall in. */
int seed_function (int number);

int
seed_function (int number)
{
  return number / 2;
}
