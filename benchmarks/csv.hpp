#pragma once

#include <cstddef>
#include <ostream>

#include "nearkin/data/sparse_rows.hpp"

namespace nearkin::bench {

/// Writes rows that are users as a ratings file, with ids from 1.
inline void write_csv(const SparseRows& rows, std::ostream& out) {
  out << "user,item,rating\n";
  for (Index user = 0; user < rows.rows(); ++user) {
    const VectorView row = rows[user];
    for (std::size_t entry = 0; entry < row.size(); ++entry) {
      out << detail::concat(user + 1, ',', row.indices[entry] + 1, ',', row.values[entry], '\n');
    }
  }
}

}  // namespace nearkin::bench
