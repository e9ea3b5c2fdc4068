#include "cli/program.hpp"

namespace nearkin::test {
namespace {

/// How the program shows the item that this CSV field names.
std::string shown_item(const std::string& field, const std::string& rest) {
  const Shell shell;
  shell.write("r.csv", "user,item\nu," + field + '\n');
  return shell.out("nearkin recommend r.csv --user v --model popular " + rest);
}

}  // namespace

TEST_CASE("JSON gives every byte back") {
  const std::string text = "a\"b\\c\x01\x7F\t\xC2\x9B é 映画 🎬";
  CHECK(Json::parse(shown_item("\"a\"\"" + text.substr(2) + '"', "--json"))[0]["item"] == text);
  CHECK_THAT(shown_item("x\x1B\xC2\x9B", "--json"), says(R"("x\u001b\u009b")"));
  CHECK_THAT(shown_item("Am\xE9lie", "--json"), says(R"("Am\udce9lie")"));
  // An overlong slash, an encoded surrogate, and a character that is cut short.
  CHECK_THAT(shown_item("\xC0\xAF\xED\xB3\xA9\xE2\x82", "--json"),
             says(R"("\udcc0\udcaf\udced\udcb3\udca9\udce2\udc82")"));
  const Shell shell;
  shell.write("r.csv", "user,item,rating,caf\xE9\na,X,1,x\n");
  CHECK_THAT(shell.out("nearkin info r.csv --json"), says(R"("caf\udce9")"));
}

TEST_CASE("CSV keeps a formula as text, and leaves a number alone") {
  const auto written = [](const std::string& field) {
    const std::string row = shown_item(field, "--csv | tail -1");
    return row.substr(2, row.size() - std::string{"v,,1,popular\n"}.size());
  };
  CHECK(written("=1+1") == "'=1+1");
  CHECK(written("@SUM(A1)") == "'@SUM(A1)");
  CHECK(written("-2+3") == "'-2+3");
  CHECK(written("+x") == "'+x");
  CHECK(written("\" =1\"") == "\"' =1\"");
  CHECK(written("'=1+1") == "''=1+1");
  CHECK(written("-2.5") == "-2.5");
  CHECK(written("007") == "007");
  CHECK(written(R"("a,""b""")") == R"("a,""b""")");
  CHECK(written("\"NA\"") == "\"NA\"");
}

TEST_CASE("The files of an evaluation keep formulas as text too") {
  const Shell shell;
  shell.write("r.csv", "user,item,rating\n=a,@x,-1\n");
  shell.out("nearkin evaluate r.csv --test r.csv --write-split s --predictions p.csv");
  for (const std::string file : {"s/train.csv", "s/test.csv", "p.csv"}) {
    CHECK_THAT(shell.read(file), says("\n'=a,'@x,-1"));
  }
}

TEST_CASE("A terminal is sent no control character") {
  CHECK_THAT(shown_item("a\x1B[2J\xC2\x9B\xE9", ""), says(R"(a\x1b[2J\xc2\x9b\xe9)"));
  const Shell shell;
  shell.write("t.csv", "item,title\nm1,\"one\ntwo\x07\"\n");
  CHECK_THAT(shell.out("nearkin recommend likes.csv --user u3 --titles t.csv --explain"),
             says(R"(one\x0atwo\x07)"));
  shell.refuses("nearkin similar likes.csv --titles t.csv --item two", 1, R"(one\x0atwo\x07)");
  shell.refuses(R"(nearkin info $'\e[31m')", 1, R"(cannot open \x1b[31m)");
}

TEST_CASE("A table aligns wide and combining characters") {
  const Shell shell;
  shell.write("r.csv", "user,item\nu,abc\nu,Ame\u0301lie\nu,千と千尋\n");
  CHECK(shell.out("nearkin recommend r.csv --user v --model popular") ==
        "item       score  source\n"
        "abc       1.0000  popular\n"
        "Ame\u0301lie    1.0000  popular\n"
        "千と千尋  1.0000  popular\n");
}

TEST_CASE("A long table is whole, and stays aligned as its ids grow") {
  const Shell shell;
  shell.out("(echo user,item; seq -f '%g,X' 12000; echo 1,Y) > r.csv");
  CHECK(shell.out("nearkin recommend r.csv --all --model popular | grep popular | awk '{print "
                  "length}' | uniq -c | "
                  "awk '{print $1}'") == "11999\n");
}

TEST_CASE("Many pages of rows keep their order in every format, on any threads") {
  const Shell shell;
  shell.out("seq -f '%g,a' 140000 > pairs.csv");
  const std::string ask = "nearkin predict films.csv --pairs pairs.csv --threads 3 ";
  const std::string users = shell.out("seq 140000");
  CHECK((shell.out(ask + "| tail -n +2 | cut -d' ' -f1") == users));
  CHECK((shell.out(ask + "--csv | tail -n +2 | cut -d, -f1") == users));
  shell.out(ask + "--json > rows.json");
  CHECK((shell.out("grep user rows.json | cut -d'\"' -f4") == users));
  CHECK(shell.out("grep -c '},$' rows.json") == "139999\n");
}

}  // namespace nearkin::test
