#pragma once

#include <Eigen/Core>

#include "nearkin/data/sparse_rows.hpp"

namespace nearkin::test {

/// A measure that looks its answers up, so that a test can name the weights that it needs.
struct Given {
  struct Sums {
    void add(float /*x*/, float /*y*/) {}
  };

  /// Sources down and targets across. Sources past the last row have no neighbors.
  Eigen::MatrixXd similarities;

  [[nodiscard]] Index profile(const VectorView& vector) const { return vector.row; }
  [[nodiscard]] float finish(Sums /*shared*/, Index source, Index target) const {
    return source < similarities.rows() ? static_cast<float>(similarities(source, target)) : 0;
  }
};

}  // namespace nearkin::test
