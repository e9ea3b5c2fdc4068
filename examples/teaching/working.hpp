#pragma once

#include <iomanip>
#include <iostream>
#include <nearkin/models/knn_engine.hpp>

/// Prints one prediction as a sum: where it starts, and what each neighbor adds.
inline void show_working(const char* heading, const nearkin::Knn& model, int user, int item) {
  const nearkin::Explanation working = model.explain_prediction(user, item);
  std::cout << std::fixed << std::setprecision(3) << std::right << '\n' << heading << '\n';
  std::cout << std::setw(9) << working.base << "  the center\n";
  for (const nearkin::Contribution& part : working.parts) {
    std::cout << "+ " << std::setw(7) << part.amount << "  from " << noun(model.settings().axis)
              << ' ' << part.neighbor << ": similarity " << part.similarity << ", rating "
              << part.rating << '\n';
  }
  if (working.clipping < 0 || working.clipping > 0) {
    std::cout << "+ " << std::setw(7) << working.clipping << "  to stay within the scale\n";
  }
  std::cout << "= " << std::setw(7) << working.value << '\n';
}
