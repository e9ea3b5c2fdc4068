#include "nearkin/core/statistics.hpp"

#include <Eigen/Core>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "support/catch.hpp"

// Expected values of many digits are from SciPy 1.17.1.

namespace nearkin::test {

TEST_CASE("Statistics of two samples with ties agree with SciPy") {
  const Sample x{4, 3.5, 5, 1, 2, 4, 4, 0.5, 3, 5};
  const Sample y{3, 4, 4.5, 2, 2, 5, 3, 1, -1, 4};
  CHECK_THAT(*mean(x), near(3.2, 1e-12));
  CHECK_THAT(*covariance(x, y), near(1.7777777777777775, 1e-12));
  CHECK(summarize(x)->count == 10);
  CHECK_THAT(*summarize(x)->deviation, near(1.567021236472421, 1e-12));
  CHECK_THAT(*summarize(x)->standard_error(), near(0.49553562491061676, 1e-12));
  CHECK_THAT(pearson_correlation(x, y)->coefficient, near(0.6253089810352714, 1e-12));
  CHECK_THAT(*pearson_correlation(x, y)->p_value, near(0.05318909623825831, 1e-12));
  CHECK_THAT(spearman_correlation(x, y)->coefficient, near(0.7733068422186772, 1e-12));
  CHECK_THAT(*spearman_correlation(x, y)->p_value, near(0.008698196002964701, 1e-12));
  CHECK_THAT(least_squares(x, y)->slope, near(0.7239819004524884, 1e-12));
  CHECK_THAT(least_squares(x, y)->intercept, near(0.4332579185520369, 1e-12));
  CHECK_THAT(*least_squares(x, y)->r_squared, near(0.39101132176336917, 1e-12));
}

TEST_CASE("Correlations of long samples of both signs agree with SciPy") {
  std::vector<double> x;
  std::vector<float> y;
  for (int at = 0; at < 5000; ++at) {
    x.push_back((at * 7919 % 1013 - 500) / 8.0);
    y.push_back(static_cast<float>(std::floor(x.back() / 16) + at * 104729 % 37));
  }
  CHECK_THAT(spearman_correlation(x, y)->coefficient, near(0.19775020195306264, 1e-12));
  CHECK_THAT(*spearman_correlation(x, y)->p_value / 2.8926220592971524e-45, near(1, 1e-9));
  CHECK_THAT(pearson_correlation(x, y)->coefficient, near(0.20659378338183151, 1e-12));
}

TEST_CASE("The p-value of a correlation agrees with Student's t in SciPy") {
  struct Case {
    double r;
    std::size_t count;
    double p;
  };
  for (const auto& [r, count, p] : {Case{0.5, 3, 6.666666666667e-01},
                                    {-0.999, 4, 1e-03},
                                    {0, 10, 1},
                                    {0.0001, 50, 9.994500808291e-01},
                                    {0.3, 30, 1.072459480580e-01},
                                    {0.9, 100, 4.063405277491e-37},
                                    {0.17, 300, 3.139651906788e-03},
                                    {0.05, 1000, 1.140725955511e-01},
                                    {-0.002, 1'000'000, 4.550031788729e-02},
                                    {0.01, 1'000'000, 1.520319803993e-23},
                                    {0.0002, 100'000'000, 4.550026443627e-02}}) {
    CHECK_THAT(detail::correlation_p_value(r, count) / p, near(1, 1e-8));
  }
}

TEST_CASE("A statistic that is undefined is unset") {
  const std::vector<double> none;
  CHECK_FALSE(mean(none));
  CHECK_FALSE(summarize(none));
  CHECK_FALSE(covariance(none, none));
  CHECK_FALSE(pearson_correlation(none, none));
  CHECK_FALSE(spearman_correlation(none, none));
  CHECK_FALSE(least_squares(none, none));
  CHECK_FALSE(covariance({1}, {2}));
  CHECK_FALSE(summarize({1})->deviation);
  CHECK_FALSE(summarize({1})->standard_error());
  CHECK(pearson_correlation({1, 2}, {5, 3})->coefficient == -1);
  CHECK_FALSE(pearson_correlation({1, 2}, {5, 3})->p_value);

  const Sample flat{0.7, 0.7, 0.7};
  CHECK_FALSE(pearson_correlation(flat, {1, 2, 3}));
  CHECK_FALSE(spearman_correlation({1, 2, 3}, flat));
  CHECK_FALSE(spearman_correlation({0.0, -0.0, 0.0}, {1, 2, 3}));
  CHECK_FALSE(least_squares(flat, {1, 2, 3}));
  CHECK(least_squares({1, 2, 3}, flat)->slope == 0);
  CHECK(least_squares({1, 2, 3}, flat)->intercept == 0.7);
  CHECK_FALSE(least_squares({1, 2, 3}, flat)->r_squared);
}

TEST_CASE("A correlation ignores a large offset and an extreme unit") {
  // Deviations (-1, 0, 1) and (-1, 1, 0) give 1 / 2.
  CHECK_THAT(pearson_correlation({1e9 + 1, 1e9 + 2, 1e9 + 3}, {1, 3, 2})->coefficient, near(0.5));
  CHECK_THAT(pearson_correlation({1e99, 2e99, 3e99}, {1e99, 3e99, 2e99})->coefficient, near(0.5));
  CHECK_THAT(pearson_correlation({1e-99, 2e-99, 3e-99}, {1, 3, 2})->coefficient, near(0.5));
  CHECK(pearson_correlation({0.1, 0.2, 0.7}, {0.1, 0.2, 0.7})->p_value == 0);
}

TEST_CASE("Statistics take Eigen vectors, and refuse bad samples") {
  CHECK(mean(Eigen::Vector3f{1, 2, 6}) == 3);
  CHECK_THROWS_WITH(covariance({1, 2, 3}, {1, 2}), says("3 and 2 values"));
  CHECK_THROWS_WITH(spearman_correlation({1, 2, 3}, {1, 2}), says("3 and 2 values"));
  CHECK_THROWS_WITH(mean({1, std::numeric_limits<double>::quiet_NaN()}), says("value 1 of"));
  CHECK_THROWS_AS(mean({1e200}), InvalidArgument);
}

}  // namespace nearkin::test
