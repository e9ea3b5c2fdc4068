#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace nearkin::test {

using Json = nlohmann::json;
using Strings = std::vector<std::string>;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// A shell in a folder of its own, where `nearkin` is the built program. The folder has:
///
///     films.csv   a   b   c   d   e       likes.csv  m1  m2  m3  m4
///     alice       5  4.5  5   2   1       u1         x   x       x
///     bob        4.5  4   .   2   2       u2         x       x   x
///     carol       2   3   1   5   5       u3         x
///
/// and demo.csv and titles.csv, which are the demo's.
class Shell {
 public:
  Shell() {
    write("films.csv",
          "user,item,rating\n"
          "alice,a,5\nalice,b,4.5\nalice,c,5\nalice,d,2\nalice,e,1\n"
          "bob,a,4.5\nbob,b,4\nbob,d,2\nbob,e,2\n"
          "carol,a,2\ncarol,b,3\ncarol,c,1\ncarol,d,5\ncarol,e,5\n");
    write("likes.csv", "user,item\nu1,m1\nu1,m2\nu1,m4\nu2,m1\nu2,m3\nu2,m4\nu3,m1\n");
    write("demo.csv", file_contents(NEARKIN_TESTS_DIR "/../examples/data/ratings.csv"));
    write("titles.csv", file_contents(NEARKIN_TESTS_DIR "/../examples/data/titles.csv"));
  }

  void write(const std::string& name, const std::string& bytes) const {
    std::ofstream{folder_ / name, std::ios::binary} << bytes;
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    return file_contents(folder_ / name);
  }

  [[nodiscard]] Outcome run(const std::string& script) const {
    write(".script", "nearkin() { '" NEARKIN_PROGRAM "' \"$@\"; }\n" + script + '\n');
    const std::string command =
        "cd '" + (folder_ / "").string() + "' && bash -o pipefail .script </dev/null >.out 2>.err";
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
  }

  /// The output of a script that must succeed.
  std::string out(const std::string& script) const {  // NOLINT(modernize-use-nodiscard)
    const Outcome outcome = run(script);
    INFO(script << '\n' << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }

  [[nodiscard]] Json json(const std::string& arguments) const {
    return Json::parse(out("nearkin " + arguments + " --json"));
  }

  /// Checks that the script fails with this status and these words, and prints nothing else.
  void refuses(const std::string& script, int status, const std::string& words) const {
    const Outcome outcome = run(script);
    INFO(script);
    CHECK(outcome.status == status);
    CHECK_THAT(outcome.err, says(words));
    CHECK(outcome.out.empty());
  }

 private:
  ScratchFolder folder_;
};

inline double number(const Json& value) { return value.get<double>(); }

/// One member of each object.
inline Strings column(const Json& rows, const std::string& name) {
  Strings texts;
  for (const Json& row : rows) texts.push_back(row.at(name).get<std::string>());
  return texts;
}

/// In alphabetical order.
inline Strings keys(const Json& object) {
  Strings names;
  for (const auto& member : object.items()) names.push_back(member.key());
  return names;
}

}  // namespace nearkin::test
