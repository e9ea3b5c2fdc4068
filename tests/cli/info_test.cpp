#include "cli/program.hpp"

namespace nearkin::test {

TEST_CASE("info counts a file and says how it was read") {
  const Shell shell;
  shell.write("r.csv", "note;Stars;Movie;User\nx;1,5;X;a\nx;4;X;a\nx;2;Y;a\nx;0;Y;b\nx;3;Y;NA\n");
  const Json info = shell.json("info r.csv --missing skip");
  CHECK(info["users"] == 2);
  CHECK(info["items"] == 2);
  CHECK(info["ratings"] == 3);
  CHECK(info["mean"] == 2);
  CHECK(info["repeats"] == 1);
  CHECK(info["skipped"] == 1);
  CHECK(info["separator"] == ";");
  CHECK(info["decimal"] == "comma");
  CHECK(info["user"] == Json{{"number", 4}, {"name", "User"}});
  CHECK(info["unused"] == Json::array({"note"}));
  CHECK(shell.json("info r.csv --missing keep")["users"] == 3);
  CHECK(shell.json("info r.csv --missing skip --repeats sum")["mean"] == 2.5);
  shell.refuses("nearkin info r.csv", 1, "line 6");
  shell.refuses("nearkin info r.csv", 1, "set --missing to skip");
  shell.refuses("nearkin info r.csv --missing skip --repeats error", 1, "set --repeats to");
}

TEST_CASE("Each of the reader's flags reaches it") {
  const Shell shell;
  shell.write("grid.csv", "user,X,Y\na,5,\nb,1,3\n");
  CHECK(shell.json("info grid.csv --grid")["mean"] == 3);
  shell.write("words.txt", "who+what\na+X\n");
  CHECK(shell.json("info words.txt --separator + --header yes")["ratings"] == 1);
  CHECK(shell.json("info words.txt --separator + --header no")["ratings"] == 2);
  shell.write("marks.csv", "user;item;rating;date\na;X;1,250;03/04/2024\na;X;2,500;04/03/2024\n");
  CHECK(shell.json("info marks.csv --decimal comma --dates day-first")["mean"] == 1.25);
  CHECK(shell.json("info marks.csv --decimal point --dates month-first")["mean"] == 2500);

  shell.write("sales.csv", "7,a,X,1\n8,a,X,5\n9,a,Y,2\n10,a,Y,-2\n");
  const Json sales = shell.json("info sales.csv --columns 2,3,4 --implicit --weights raw");
  CHECK(sales["feedback"] == "events");
  CHECK(sales["mean"] == 6);
  CHECK(sales["returned"] == 1);
}

TEST_CASE("Hubs and dropped users are left out, and reported") {
  const Shell shell;
  CHECK(shell.json("info films.csv --max-degree 4")["hub_users"] == 2);
  CHECK_THAT(shell.run("nearkin similar films.csv --all --max-degree 4").err,
             says("--max-degree left out 2 users and 0 items, with 10 ratings"));
  shell.write("gone.txt", "alice\ncarol\n");
  const Json rest = shell.json("info films.csv --drop-users gone.txt");
  CHECK(rest["users"] == 1);
  CHECK(rest["items"] == 4);
  shell.out("nearkin fit films.csv --drop-users gone.txt -o m");
  CHECK_THAT(shell.read("m"), says("bob") && !says("alice"));
  shell.refuses("nearkin info films.csv --max-degree 1", 1, "every row was left out");
}

TEST_CASE("Any one input may come through a pipe") {
  const Shell shell;
  CHECK(shell.out("cat demo.csv | nearkin similar - --all") ==
        shell.out("nearkin similar demo.csv --all"));
  CHECK(shell.out("nearkin info <(cat demo.csv)") == shell.out("nearkin info demo.csv"));
  CHECK_THAT(shell.out("echo m3 | nearkin recommend likes.csv --user u3 --allow - --csv"),
             says("u3,m3,") && !says("m4"));
  shell.refuses("nearkin predict - --pairs -", 2, "cannot both be standard input");
  shell.refuses("nearkin info -", 1, "standard input is empty");
  shell.refuses("nearkin info - < .", 1, "cannot read standard input");
}

}  // namespace nearkin::test
