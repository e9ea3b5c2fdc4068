// The cosine between the word counts of documents, and what TF-IDF does about common words.

#include <array>
#include <iomanip>
#include <iostream>
#include <map>
#include <nearkin/similarity/cosine.hpp>
#include <sstream>
#include <string>

namespace nk = nearkin;

int main() {
  const std::array texts{"the cat sat on the mat", "the cat sat on the mat the cat sat on the mat",
                         "a cat sat on a mat", "the price of the oil", "the end of the road"};
  constexpr int count = texts.size();

  std::map<std::string, Eigen::Vector<double, count>> words;
  for (int text = 0; const char* const line : texts) {
    std::cout << text << ": " << line << '\n';
    std::istringstream stream{line};
    for (std::string word; stream >> word;) {
      words.try_emplace(word, Eigen::Vector<double, count>::Zero()).first->second[text] += 1;
    }
    ++text;
  }
  Eigen::MatrixXd counts(count, words.size());
  std::cout << "\nEach text is a vector of counts:\n";
  for (int column = 0; const auto& [word, in_each] : words) {
    counts.col(column++) = in_each;
    std::cout << std::setw(6) << word << "  " << in_each.transpose() << '\n';
  }

  // TF-IDF has to see all the texts to know which words are rare.
  const nk::Vectors corpus{nk::Ratings{counts.sparseView()}, nk::Axis::users};
  const nk::Cosine tfidf{.weighting = nk::Weighting::tfidf};
  std::cout << std::fixed << std::setprecision(3) << "\nx.y / (|x| |y|) between text 0 and\n";
  for (int other = 1; other < count; ++other) {
    const auto x = counts.row(0);
    const auto y = counts.row(other);
    std::cout << "text " << other << ": " << x.dot(y) << " / (" << x.norm() << " * " << y.norm()
              << ") = " << nk::Cosine{}(x, y) << "; with TF-IDF "
              << nk::compare(tfidf, corpus, 0, other).similarity << '\n';
  }
  std::cout
      << "\nLength does not matter: text 1 is text 0 twice. Texts 3 and 4 share only \"the\"\n"
         "with it, yet rank above text 2 until TF-IDF discounts that word.\n";
}
