// Catch2 2 compiles its whole runner here, once. Catch2 3 brings a library instead.
#define CATCH_CONFIG_MAIN
#include "support/catch.hpp"
