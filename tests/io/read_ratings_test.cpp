#include "nearkin/io/read_ratings.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <ios>
#include <random>
#include <sstream>
#include <string>
#include <thread>
#include <utility>

#include "io/reading.hpp"
#include "nearkin/io/atomic_file.hpp"
#include "nearkin/io/titles.hpp"
#include "support/data.hpp"
#include "support/scratch.hpp"

namespace nearkin::test {
namespace {

Records<> read_in_blocks(const std::string& text, std::size_t block_bytes, int threads) {
  std::istringstream stream{text};
  const ReadOptions options;
  detail::TextInput input{stream, options.name, options.limits.line_bytes, block_bytes};
  return detail::RecordsReader{std::move(input), options, false}.read({.threads = threads});
}

std::string numbered_rows(int count) {
  std::string text;
  for (int row = 0; row < count; ++row) text += detail::concat(row, ',', row % 7, ",3\n");
  return text;
}

}  // namespace

TEST_CASE("blocks and threads change neither the rows nor the first error", "[reader]") {
  std::mt19937 random{11};
  std::string text = "user,item,rating,time,review\r\n";
  RecordsBuilder builder;
  for (Time row = 0; row < 3000; ++row) {
    const std::string user = detail::concat(row % 2 == 0 ? "" : "a-long-name-", random() % 400);
    const std::string item = detail::concat(random() % 50);
    const double value = static_cast<double>(random() % 11) / 2;
    builder.add(user, item, value, row * 1'000'000);
    text += detail::concat(user, ',', item, ',', value, ',', row,
                           row % 10 == 0 ? ",\"1,2,3\r\n\"\"4\"\"\"\r\n" : ",\r\n");
  }
  const Records<> expected = std::move(builder).finish();
  for (const auto& [bytes, threads] : {std::pair{7U, 1}, {300U, 2}, {1000U, 3}, {4096U, 8}}) {
    CAPTURE(bytes, threads);
    const Records<> found = read_in_blocks(text, bytes, threads);
    CHECK((found.users == expected.users && found.items == expected.items));
    CHECK((found.rows.user == expected.rows.user && found.rows.item == expected.rows.item));
    CHECK((found.rows.value == expected.rows.value && found.rows.time == expected.rows.time));
    const std::string broken = detail::concat(text, "a,b,bad,1,\n", text, "short\n");
    CHECK_THROWS_WITH(read_in_blocks(broken, bytes, threads), says("line 3302: the rating"));
  }
}

TEST_CASE("a file, a pipe and a stream read alike", "[reader]") {
  const ScratchFolder folder;
  const std::string text = numbered_rows(30'000);
  write_file(folder / "file", text);
  const std::string expected = reading(text);
  CHECK((entries(read_ratings(folder / "file")) == expected));

  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  std::thread writer{[&] { std::ofstream{folder / "pipe"} << text; }};
  const Dataset piped = read_ratings(folder / "pipe");
  writer.join();
  CHECK(piped.ratings().size() == 30'000);
  CHECK((entries(piped) == expected));
}

TEST_CASE("a failed read is not the end of the file", "[reader]") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(read_ratings(folder / "absent"), says("cannot open"));
  CHECK_THROWS_WITH(read_ratings(folder / "."), says("cannot read"));
  std::ifstream closed{folder / "absent"};
  CHECK_THROWS_WITH(read_ratings(closed), says("not open"));

  struct FailingBuffer : std::stringbuf {
    using std::stringbuf::stringbuf;
    int_type underflow() override {
      if (gptr() == egptr()) throw std::ios_base::failure{"the disk is gone"};
      return std::stringbuf::underflow();
    }
  } buffer{numbered_rows(30'000), std::ios::in};
  std::istream failing{&buffer};
  CHECK_THROWS_WITH(read_ratings(failing), says("the disk is gone"));
}

TEST_CASE("each limit is named, and holds exactly", "[reader]") {
  const std::string text = numbered_rows(100);
  const auto read_with = [&](const ReadLimits& limits) {
    return records_of(text, {.limits = limits});
  };
  CHECK(read_with({.line_bytes = 7, .id_bytes = 2, .rows = 100, .ids = 100}).rows.size() == 100);
  CHECK_THROWS_WITH(read_with({.line_bytes = 6}), says("line 11: the row is longer than 6"));
  CHECK_THROWS_WITH(read_with({.id_bytes = 1}), says("ReadLimits::id_bytes"));
  CHECK_THROWS_WITH(read_with({.rows = 99}), says("more than 99 rows; raise ReadLimits::rows"));
  CHECK_THROWS_AS(read_with({.ids = 99}), LimitExceeded);
  CHECK_THROWS_AS(read_with({.rows = max_rows + 1}), InvalidArgument);
  CHECK_THROWS_AS(records_of(numbered_rows(50'000), {.limits = {.ids = 49'999}}, {.threads = 4}),
                  LimitExceeded);
  CHECK_THROWS_WITH(
      records_of(text + "a,\"" + numbered_rows(50'000), {.limits = {.line_bytes = 999}}),
      says("line 101: the row is longer than 999"));
}

TEST_CASE("reading can be cancelled", "[reader]") {
  const Execution cancelling{.threads = 2, .progress = [](const Progress&) { return false; }};
  CHECK_THROWS_AS(records_of(numbered_rows(50'000), {}, cancelling), Cancelled);
}

TEST_CASE("returned purchases are reported", "[reader]") {
  const Dataset data = dataset_of("a,X,2\na,X,-2\nb,Y,1\nb,Y,5\n", as_events);
  CHECK(entries(data) == "b:Y=6");
  CHECK(data.report() == MergeReport{.rows = 4, .repeats = 2, .returned = 1});
  CHECK_THAT(reading("a,X,2\na,X,-2\n", as_events), says("nothing is left"));
}

TEST_CASE("real exports read as they are", "[reader][data]") {
  const auto folder = data_folder();
  if (!folder) return;
  const auto shape = [](const Dataset<>& data) {
    return detail::concat(data.users().size(), ' ', data.items().size(), ' ',
                          data.ratings().size());
  };

  const auto invoices = *folder / "online-retail/invoices.csv";
  ReadOptions options{.columns = "CustomerID,StockCode,Quantity", .merging = {Feedback::events}};
  CHECK_THROWS_WITH(read_ratings(invoices, options), says("--missing"));
  options.missing = Missing::skip;
  const Dataset shop = read_ratings(invoices, options);
  CHECK(shape(shop) == "1592 2740 53600");
  CHECK(shop.source().missing_ids == 34'915);
  CHECK(shop.report().returned == 783);

  const Dataset epinions = read_ratings(*folder / "epinions/ratings.txt", {.columns = "1,2,4"});
  CHECK(shape(epinions) == "22164 296277 912441");
  CHECK(epinions.report().repeats == 9826);

  const Dataset tweets = read_ratings(*folder / "movietweetings/ratings.dat");
  CHECK(shape(tweets) == "16554 10506 100000");
  CHECK(tweets.ratings().range().low == 0);
  CHECK(tweets.items().find("0104257") != unknown);
  CHECK(read_titles(*folder / "movietweetings/movies.dat").size() == 10'506);

  const Dataset jokes = read_ratings(*folder / "jester5k/ratings.csv");
  const auto& values = jokes.ratings().by_user().values;
  CHECK(shape(jokes) == "5000 100 363209");
  CHECK(std::count(values.begin(), values.end(), 0.0F) == 1025);
}

}  // namespace nearkin::test
