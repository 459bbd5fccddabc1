/* The names under which the program finds its settings, and the files of ui/ that it embeds. */
#pragma once

#define TS_APPLICATION_ID "org.haskell.ThreadScope"
#define TS_RESOURCE(name) "/org/haskell/ThreadScope/" name
