#include "nearkin/io/time.hpp"

#include <string>

#include "io/reading.hpp"

namespace nearkin::test {
namespace {

// As `date -u -d 2024-03-05 +%s` gives it.
constexpr Time march_5 = 1'709'596'800'000'000;
constexpr Time an_hour = 3'600'000'000;
constexpr Time a_day = 24 * an_hour;

using Times = detail::Buffer<Time>;

Times times_of(const std::string& first, const std::string& second,
               const std::string& name = "date") {
  return records_of("user,item," + name + "\na,X," + first + "\na,Y," + second + '\n').rows.time;
}

}  // namespace

TEST_CASE("one moment reads the same in every form", "[time]") {
  for (const char* const text :
       {"1709647200", "1709647200.0", "1709647200000", "1709647200000000", "1709647200000000000",
        "2024-03-05T14:00:00Z", "2024-03-05 14:00", "2024/3/5 2:00 PM", "2024-03-05T15:00:00+01:00",
        "2024-03-05 08:30:00.000-0530", "2024-03-05 14:00:00 UTC", "5.3.2024 14:00",
        "5 Mar 2024 14:00", "March 5, 2024, 2:00 pm"}) {
    CAPTURE(text);
    CHECK(parse_time(text) == march_5 + 14 * an_hour);
  }
  CHECK(parse_time("2024-03-05 12:00:00.25 AM") == march_5 + 250'000);
  CHECK(parse_time("2024-02-29") == march_5 - 5 * a_day);
  CHECK(parse_time("1969-12-31") == -a_day);
  for (const char* const text : {"", "soon", "2023-02-29", "2024-13-01", "2024-257-01", "1e30",
                                 "2024-03-05 24:00", "2024-03-05 10:00 EST"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_time(text), InvalidArgument);
  }
}

TEST_CASE("the order of day and month is settled by the file or an option", "[time]") {
  CHECK_THROWS_WITH(parse_time("03/05/2024"), says("--dates"));
  CHECK(parse_time("03/05/2024", DateOrder::month_first) == march_5);
  CHECK(parse_time("05/03/24", DateOrder::day_first) == march_5);
  CHECK(times_of("03/05/2024", "03/13/2024") == Times{march_5, march_5 + 8 * a_day});
  CHECK(times_of("05/03/2024", "13/03/2024") == Times{march_5, march_5 + 8 * a_day});
  CHECK_THAT(reading("user,item,date\na,X,03/03/2024\na,Y,03/04/2024\n"), refused_at(3, "--dates"));
}

TEST_CASE("a column of dates as numbers is not read as seconds", "[time]") {
  CHECK(times_of("45356", "45356.5") == Times{march_5, march_5 + 12 * an_hour});
  CHECK(times_of("45356", "", "Timestamp") == Times{march_5, no_time});
  CHECK(times_of("20240305", "") == Times{march_5, no_time});
  CHECK(times_of("20240305", "20240399") == Times{20'240'305'000'000, 20'240'399'000'000});
  CHECK(times_of("45356", "45357", "time") == Times{45'356'000'000, 45'357'000'000});
  CHECK_THAT(dataset_of("user,item,date\na,X,45356\n").source().time_note, says("spreadsheet"));
}

TEST_CASE("the latest rating wins, and then the later row", "[time]") {
  CHECK(reading("a,X,1\na,X,5\n") == "a:X=5");
  CHECK(reading("a,X,1,2024-03-05T10:00Z\na,X,5,2024-03-05T10:30+01:00\n") == "a:X=1");
  CHECK_THAT(reading("a,X,1,2024-03-05\nb,X,1,2024-03-05\nc,X,1,soon\n"), refused_at(3, "soon"));
  const Dataset unread = dataset_of("user,item,rating,time\na,X,1,noon\n");
  CHECK_THAT(unread.source().time_note, says("no time is read"));
}

}  // namespace nearkin::test
