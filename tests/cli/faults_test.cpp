#include "cli/program.hpp"

namespace nearkin::test {

TEST_CASE("An output never overwrites an input, under any name") {
  const Shell shell;
  shell.out(
      "cp films.csv test.csv; ln -s films.csv soft; ln films.csv hard; ln -s . here; "
      "echo 'k = 2' > recipe; echo bob > gone");
  const std::string before = shell.out("cat films.csv test.csv titles.csv recipe gone");
  for (const std::string arguments :
       {"fit films.csv -o films.csv", "fit films.csv -o soft", "fit soft -o hard",
        "fit films.csv -o here/films.csv", "fit - -o films.csv < films.csv",
        "fit films.csv --titles titles.csv -o titles.csv",
        "fit films.csv --recipe recipe -o recipe", "fit films.csv --drop-users gone -o gone",
        "tune films.csv --plot soft", "tune films.csv --plot new -o ./new",
        "evaluate films.csv --test test.csv --predictions test.csv",
        "evaluate test.csv --holdout 0.5 --write-split .",
        "evaluate test.csv --holdout 0.5 --write-split made/..", "info films.csv >> hard",
        "fit films.csv -o both > both"}) {
    shell.refuses("nearkin " + arguments, 2, "would overwrite");
  }
  CHECK(shell.out("cat films.csv test.csv titles.csv recipe gone") == before);
}

TEST_CASE("A reader that stops early is no error") {
  const Shell shell;
  // Far more than a pipe holds.
  const Outcome outcome =
      shell.run("nearkin similar demo.csv --all --of users -n all --json | head -1");
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "[\n");
  CHECK(outcome.err.empty());
}

TEST_CASE("A full disk is an error, and the old file stays whole") {
  const Shell shell;
  for (const std::string arguments :
       {"info demo.csv", "recommend demo.csv --all --csv", "--help"}) {
    shell.refuses("nearkin " + arguments + " > /dev/full", 1, "No space left");
  }
  shell.write("old", "as it was");
  const std::string files = shell.out("ls -A");
  shell.refuses("ulimit -f 2; nearkin fit demo.csv -o old", 1, "cannot write old");
  shell.refuses("ulimit -f 2; nearkin evaluate demo.csv --folds 2 --predictions old", 1,
                "cannot write old");
  CHECK(shell.read("old") == "as it was");
  CHECK(shell.out("ls -A") == files);
}

TEST_CASE("A missing or damaged file is bad data") {
  const Shell shell;
  shell.refuses("nearkin info nowhere.csv", 1, "cannot open nowhere.csv");
  shell.refuses("nearkin info .", 1, "cannot read");
  // Before the ratings are read, let alone fitted.
  shell.refuses("nearkin fit nowhere.csv -o no/folder", 1, "cannot write no/folder");
  shell.out("nearkin fit films.csv -o m && head -c 300 m > cut");
  shell.refuses("nearkin recommend cut --all", 1, "cut");
}

TEST_CASE("Running out of memory is a clear error") {
  const Shell shell;
  const std::string limit = "ulimit -v 300000; ";
  if (shell.run(limit + "nearkin info films.csv").status != 0) {
    WARN("skipped: a sanitizer or an emulator cannot start under ulimit -v");
    return;
  }
  // Every item is every other's neighbor: 12,000 squared of them.
  shell.out("seq -f 'ann,%g' 12000 > wide.csv");
  shell.refuses(limit + "nearkin similar wide.csv --all -n all --similarity cosine", 1,
                "out of memory");
}

TEST_CASE("A German locale changes nothing") {
  const Shell shell;
  const std::string german = "export LOCPATH=$PWD LC_ALL=de_DE; ";
  if (shell.run("localedef -i de_DE -f ISO-8859-1 ./de_DE; " + german + "locale decimal_point")
          .out != ",\n") {
    WARN("skipped: localedef cannot make a German locale here");
    return;
  }
  for (const std::string format : {"", "--csv", "--json"}) {
    const std::string ask =
        "nearkin predict films.csv --ratings a=4.5 --item b --damping 0.5 " + format;
    CHECK(shell.out(german + ask) == shell.out(ask));
  }
}

}  // namespace nearkin::test
