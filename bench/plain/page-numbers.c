/* Takes the place of page-numbers-avx512.c, and does what that does on other processors. */
#include "index/page-numbers.h"

void
ts_numbers_pack_by_eights (TsNumbers *numbers)
{
}

void
ts_numbers_unpack_by_eights (TsNumbers *numbers)
{
}
