// Shares a neighbor search among the ranks of an MPI job: mpirun -n 2 shared_search [RATINGS]
// Each rank holds all the ratings, and searches its share of the items. Rank 0 merges the parts.
#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <memory>
#include <nearkin/io/read_ratings.hpp>
#include <nearkin/models/knn.hpp>
#include <nearkin/neighbors/parts.hpp>
#include <random>
#include <string>
#include <vector>

namespace nk = nearkin;

namespace {

/// MPI counts in `int`, and a part may be longer.
constexpr std::size_t message_bytes = std::size_t{1} << 30U;

int message_size(const std::string& bytes, std::size_t first) {
  return static_cast<int>(std::min(message_bytes, bytes.size() - first));
}

void send_to_first_rank(const std::string& bytes) {
  const std::uint64_t size = bytes.size();
  MPI_Send(&size, 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD);
  for (std::size_t first = 0; first < size; first += message_bytes) {
    MPI_Send(&bytes[first], message_size(bytes, first), MPI_CHAR, 0, 0, MPI_COMM_WORLD);
  }
}

std::string receive_from(int rank) {
  std::uint64_t size = 0;
  MPI_Recv(&size, 1, MPI_UINT64_T, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  std::string bytes(size, '\0');
  for (std::size_t first = 0; first < size; first += message_bytes) {
    MPI_Recv(&bytes[first], message_size(bytes, first), MPI_CHAR, rank, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
  return bytes;
}

nk::Ratings made_up_ratings() {
  std::mt19937 random;  // The same on every rank.
  Eigen::MatrixXf stars(400, 300);
  for (float& value : stars.reshaped()) value = static_cast<float>(random() % 40);
  return nk::Ratings{(stars.array() > 5).select(0, stars).sparseView()};
}

int run(int rank, int ranks, const nk::Ratings& ratings) {
  const nk::Vectors items{ratings, nk::Axis::items};
  const nk::BaselineCosine measure;
  std::vector<nk::GraphPart> parts;
  parts.push_back(
      nk::find_part(items, measure, nk::RowRange::share(items, rank, ranks), {.keep = 100}));
  if (rank != 0) {
    send_to_first_rank(parts.front().to_bytes());
    return 0;
  }
  for (int other = 1; other < ranks; ++other) {
    parts.push_back(nk::GraphPart::from_bytes(receive_from(other)));
  }
  const auto graph = std::make_shared<const nk::NeighborGraph>(nk::merge_parts(parts));
  const nk::KnnOptions options{.keep = 100, .shrink = 0};
  const nk::Knn model{ratings, nk::Axis::items, options, measure, nk::WeightedAverage{}, graph};

  // A real job would stop here. This shows that sharing the work changed nothing.
  const nk::ItemKnn<nk::BaselineCosine> alone{ratings, options};
  const bool same = model.graph() == alone.graph() && model.recommend(0) == alone.recommend(0);
  std::cout << ranks << " ranks found " << graph->neighbors() << " neighbors: "
            << (same ? "the same model as one process\n" : "NOT the model of one process\n");
  return same ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int status = 1;
  try {
    status = run(rank, ranks, argc > 1 ? nk::read_ratings(argv[1]).ratings() : made_up_ratings());
  } catch (const std::exception& error) {
    std::cerr << "rank " << rank << ": " << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return status;
}
