/* The encodings are those of GHC's zEncodeString, and the symbols are from programs that it built.
 */
#include "perf/z-decode.h"
#include "support/files.h"

static void
test_escapes (void)
{
  static const char *const pairs[][2] = {
    { "zazbzczdzezgzhzizlzm", "&|^$=>#.<-" },
    { "znzpzqzrzsztzuzvzz", "!+'\\/*_%z" },
    { "ZLZRZMZNZCZZ", "()[]:Z" },
    { "z3bbU", "λ" },
    { "cafz0e9U", "café" },
    { "z7eUz40Uz3fU", "~@?" },
    { "z1d538U", "𝔸" },
    { "Z0T", "()" },
    { "Z2T", "(,)" },
    { "Z3T", "(,,)" },
    { "Z12T", "(,,,,,,,,,,,)" },
    { "Z1H", "(# #)" },
    { "Z2H", "(#,#)" },
    { "zdwzdsgo8", "$w$sgo8" },
    { "", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autofree char *decoded = ts_z_decode (pairs[i][0]);

      g_assert_cmpstr (decoded, ==, pairs[i][1]);
    }
}

static void
test_malformed (void)
{
  static const char *const texts[] = {
    "z",       "Z",        "zx",          "ZA", "z3bb",          "z0U",
    "z0d800U", "z110000U", "z100000041U", "Z3", "Z99999999999T", "a_b",
    "z\xff",   "é"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_assert_null (ts_z_decode (texts[i]));
}

static void
test_haskell_symbols (void)
{
  static const char *const rows[][4] = {
    { "Main_zlzpzg_info", "", "Main", "<+>" },
    { "Main_collatzzzq_info", "", "Main", "collatz'" },
    { "Main_zdwzdsgo8_slow", "", "Main", "$w$sgo8" },
    { "ZCMain_main_info", "", ":Main", "main" },
    { "Main_con_info", "", "Main", "con" },
    { "base_GHCziBase_zpzp_closure", "base", "GHC.Base", "++" },
    { "ghczmprim_GHCziTypes_ZC_con_info", "ghc-prim", "GHC.Types", ":" },
    { "ghczmprim_GHCziTuple_Z2T_con_info", "ghc-prim", "GHC.Tuple", "(,)" },
    { "containerszm0zi6zi4zi1_DataziMapziInternal_balanceL_info", "containers-0.6.4.1",
      "Data.Map.Internal", "balanceL" },
    { "Cabalzm3zi4zi1zi0_DistributionziVersion_anyVersion_info", "Cabal-3.4.1.0",
      "Distribution.Version", "anyVersion" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_auto (TsHaskellName) name = { 0 };

      g_assert_true (ts_haskell_name_parse (rows[i][0], &name));
      g_assert_cmpstr (name.package, ==, rows[i][1]);
      g_assert_cmpstr (name.module, ==, rows[i][2]);
      g_assert_cmpstr (name.name, ==, rows[i][3]);
    }
}

static void
test_other_symbols (void)
{
  static const char *const symbols[] = {
    "foo_bar_info",        "get_size_info", "stg_ap_p_info",  "stg_ARR_WORDS_info",
    "stg_IND_STATIC_info", "evacuate",      "GarbageCollect", "_info",
    "Main_info",           "Main__info",    "_Main_go_info",  "Zip_file_info",
    "a_b_Main_go_info",    "s1Ab_info",     "Main_go",        ""
  };

  for (gsize i = 0; i < G_N_ELEMENTS (symbols); i++)
    {
      g_auto (TsHaskellName) name = { 0 };

      g_assert_false (ts_haskell_name_parse (symbols[i], &name));
      g_assert_null (name.name);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/z-decode/escapes", test_escapes);
  g_test_add_func ("/z-decode/malformed", test_malformed);
  g_test_add_func ("/z-decode/haskell-symbols", test_haskell_symbols);
  g_test_add_func ("/z-decode/other-symbols", test_other_symbols);
  return g_test_run ();
}
