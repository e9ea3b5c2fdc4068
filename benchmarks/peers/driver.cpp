// The C functions that driver.py calls. Each returns a handle that nk_free takes, or null after an
// error. Every number crosses as an int64.
#include <algorithm>
#include <cstdint>
#include <exception>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "nearkin/evaluation/cross_validation.hpp"
#include "nearkin/io/read_ratings.hpp"
#include "nearkin/models/matrix_factorization.hpp"
#include "nearkin/nearkin.hpp"
#include "power_law.hpp"

namespace {

using namespace nearkin;
using std::int64_t;

struct Lists {
  std::vector<std::vector<Recommendation>> lists;
  Index items = 0;
};

using Handle = std::variant<std::monostate, Ratings, SparseRows, NeighborGraph, Knn,
                            MatrixFactorization, Lists>;

std::string& last_error() {
  static std::string message;
  return message;
}

template <class Make>
Handle* guarded(Make make) {
  try {
    return new Handle{make()};
  } catch (const std::exception& error) {
    last_error() = error.what();
    return nullptr;
  }
}

Execution on(int64_t threads, std::string_view path = "best") {
  Execution execution{.threads = static_cast<int>(threads)};
  for (const Simd simd : {Simd::avx512, Simd::avx2, Simd::portable}) {
    if (name(simd) == path) execution.simd = simd;
  }
  return execution;
}

void append(SparseRows& rows, const auto& entries, auto index, auto value) {
  for (const auto& entry : entries) {
    rows.indices.push_back(entry.*index);
    rows.values.push_back(entry.*value);
  }
  rows.offsets.push_back(rows.indices.size());
}

SparseRows as_rows(const Handle& handle) {
  if (const auto* ratings = std::get_if<Ratings>(&handle)) return ratings->by_user();
  if (const auto* lists = std::get_if<Lists>(&handle)) {
    SparseRows rows{.columns = lists->items};
    for (const auto& list : lists->lists) {
      append(rows, list, &Recommendation::item, &Recommendation::score);
    }
    return rows;
  }
  const auto* model = std::get_if<Knn>(&handle);
  const NeighborGraph& graph = model != nullptr ? model->graph() : std::get<NeighborGraph>(handle);
  SparseRows rows{.columns = graph.rows()};
  for (Index row = 0; row < graph.rows(); ++row) {
    append(rows, graph[row], &Neighbor::index, &Neighbor::similarity);
  }
  return rows;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const char* nk_error() { return last_error().c_str(); }
void nk_free(void* handle) { delete static_cast<Handle*>(handle); }

void* nk_rows(const Handle* handle, int64_t* sizes) {
  return guarded([&] {
    SparseRows rows = as_rows(*handle);
    sizes[0] = rows.rows();
    sizes[1] = rows.columns;
    sizes[2] = static_cast<int64_t>(rows.entries());
    return rows;
  });
}

void* nk_copy_rows(const Handle* handle, int64_t* offsets, Index* indices, float* values) {
  return guarded([&] {
    const auto& rows = std::get<SparseRows>(*handle);
    std::copy(rows.offsets.begin(), rows.offsets.end(), offsets);
    std::copy(rows.indices.begin(), rows.indices.end(), indices);
    std::copy(rows.values.begin(), rows.values.end(), values);
    return std::monostate{};
  });
}

void* nk_generate(int64_t count) {
  return guarded([&] {
    return Ratings{bench::generate(bench::movielens_like(static_cast<std::size_t>(count))),
                   Axis::users};
  });
}

void* nk_ratings(int64_t users, int64_t items, const int* offsets, const int* indices,
                 const float* values, int64_t events) {
  return guarded([&] {
    const Eigen::Map<const Eigen::SparseMatrix<float, Eigen::RowMajor>> matrix{
        users, items, offsets[users], offsets, indices, values};
    return Ratings{matrix, events != 0 ? Feedback::events : Feedback::ratings};
  });
}

void* nk_read(const char* path, int64_t threads) {
  return guarded([&] { return read_ratings(path, {}, on(threads)).ratings(); });
}

void* nk_neighbors(const Handle* data, const char* axis, const char* measure, int64_t keep,
                   int64_t threads, const char* path) {
  const auto search = [&](const auto& chosen) {
    return find_neighbors(std::get<Ratings>(*data),
                          std::string_view{axis} == "users" ? Axis::users : Axis::items, chosen,
                          {.keep = keep, .execution = on(threads, path)});
  };
  return guarded([&] {
    if (std::string_view{measure} == "cosine") return search(Cosine{});
    if (std::string_view{measure} == "pearson") return search(Pearson{});
    return search(Cosine{.over = Over::shared});
  });
}

void* nk_fit_pearson(const Handle* data, int64_t k, int64_t threads) {
  return guarded([&]() -> Knn {
    return ItemKnn<Pearson>{std::get<Ratings>(*data),
                            textbook({.k = k, .center = Center::mean, .execution = on(threads)})};
  });
}

void* nk_fit_sgd(const Handle* data, int64_t factors, int64_t epochs, int64_t threads) {
  return guarded([&] {
    return MatrixFactorization{std::get<Ratings>(*data),
                               {.factors = factors, .epochs = epochs, .execution = on(threads)}};
  });
}

void* nk_fit_ranker(const Handle* data, int64_t keep, int64_t threads) {
  return guarded([&]() -> Knn {
    return ItemKnn<Cosine, SimilaritySum>{std::get<Ratings>(*data),
                                          {.keep = keep, .shrink = 0, .execution = on(threads)}};
  });
}

void* nk_predict(const Handle* model, const Index* users, const Index* items, int64_t count,
                 int64_t threads, float* values) {
  return guarded([&] {
    std::vector<Pair> pairs(static_cast<std::size_t>(count));
    for (std::size_t at = 0; at < pairs.size(); ++at) pairs[at] = {users[at], items[at]};
    const auto* knn = std::get_if<Knn>(model);
    const std::vector<Prediction> predictions =
        knn != nullptr ? knn->predict(pairs, on(threads))
                       : std::get<MatrixFactorization>(*model).predict(pairs, on(threads));
    for (std::size_t at = 0; at < pairs.size(); ++at) values[at] = predictions[at].value;
    return std::monostate{};
  });
}

void* nk_recommend_all(const Handle* handle, int64_t length, int64_t threads) {
  return guarded([&] {
    const auto& model = std::get<Knn>(*handle);
    std::vector<Index> users(model.catalog().ratings.users());
    std::iota(users.begin(), users.end(), 0);
    return Lists{model.recommend_batch(users, {.n = length}, on(threads)), model.graph().rows()};
  });
}

void* nk_recommend_each(const Handle* handle, const Index* users, int64_t count, int64_t length) {
  return guarded([&] {
    const auto& model = std::get<Knn>(*handle);
    Lists result{.lists = {}, .items = model.graph().rows()};
    for (const Index user : std::span{users, static_cast<std::size_t>(count)}) {
      result.lists.push_back(model.recommend(user, {.n = length}));
    }
    return result;
  });
}

void* nk_cross_validate(const Handle* data, int64_t folds, int64_t k, int64_t threads,
                        double* rmse) {
  return guarded([&] {
    const auto fit = [&](const Ratings& train) {
      return ItemKnn<PearsonBaseline>{train, {.k = k, .execution = on(threads)}};
    };
    *rmse = cross_validate_ratings(Folds{std::get<Ratings>(*data), {.count = folds}}, fit,
                                   {.spearman = false, .execution = on(threads)})
                .over_folds(&RatingScores::rmse)
                .mean;
    return std::monostate{};
  });
}

}  // extern "C"
#pragma GCC visibility pop
