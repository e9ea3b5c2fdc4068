// The nearkin program; see docs/program.md.

#include <array>
#include <clocale>
#include <csignal>
#include <cstddef>
#include <exception>
#include <ios>
#include <new>

#include "files.hpp"
#include "session.hpp"

namespace nearkin::cli {
namespace {

constexpr int bad_data = 1;
constexpr int bad_usage = 2;

void prepare_process() {
  // A closed pipe and a file past `ulimit -f` then fail a write, and do not end the process.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  // For the widths of characters alone. Numbers follow no locale.
  static_cast<void>(std::setlocale(LC_CTYPE, "C.UTF-8"));
  // Otherwise std::cin takes a failed read for the end.
  std::ios::sync_with_stdio(false);
}

void run_command(const Options& options) {
  // In the order of `Command`.
  constexpr std::array runners{run_info,    run_predict, run_recommend, run_similar,
                               run_compare, run_fit,     run_evaluate,  run_tune};
  check_files(options);
  Session session{options};
  runners.at(static_cast<std::size_t>(options.command))(session);
}

int fail_with(int status, const std::exception& error) {
  tell("nearkin: " + visible(with_flags(error.what())) + '\n');
  return status;
}

}  // namespace
}  // namespace nearkin::cli

int main(int argc, char** argv) {
  using namespace nearkin::cli;
  try {
    prepare_process();
    if (const auto options = parse_arguments(argc, argv)) run_command(*options);
    return 0;
  } catch (const ReaderGone&) {
    return 0;
  } catch (const nearkin::InvalidArgument& error) {
    return fail_with(bad_usage, error);
  } catch (const std::bad_alloc&) {
    tell("nearkin: out of memory; allow more, or lower --keep, -n or --threads\n");
    return bad_data;
  } catch (const std::exception& error) {
    return fail_with(bad_data, error);
  }
}
