#include "plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <set>
#include <string_view>

#include "format.hpp"
#include "nearkin/core/index.hpp"

namespace nearkin::cli {
namespace {

// In pixels. A panel's legend lies to its right.
constexpr double left_margin = 76;
constexpr double top_margin = 78;
constexpr double bottom_margin = 56;
constexpr double panel_width = 340;
constexpr double panel_height = 380;
constexpr double legend_width = 260;

/// The place of `name` in `names`, which gains it if it is new.
std::size_t place_among(std::vector<std::string>& names, const std::string& name) {
  const auto place = std::find(names.begin(), names.end(), name) - names.begin();
  if (place == std::ssize(names)) names.push_back(name);
  return static_cast<std::size_t>(place);
}

class Canvas {
 public:
  explicit Canvas(const Plot& plot) : plot_{&plot} {
    for (const Plot::Series& series : plot.series) {
      place_among(models_, series.model);
      for (const auto& [k, score] : series.points) {
        ks_.insert(k);
        low_ = std::min(low_, score);
        high_ = std::max(high_, score);
      }
    }
    if (ks_.empty()) return;
    // Ticks at 1, 2 or 5 times a power of ten, about eight of them.
    const double rough = std::max(high_ - low_, 1e-3 * std::max(1.0, high_)) / 8;
    const double unit = std::pow(10, std::floor(std::log10(rough)));
    for (const double multiple : {10, 5, 2, 1})
      step_ = multiple * unit >= rough ? multiple * unit : step_;
    low_ = std::floor(low_ / step_ - 0.1) * step_;
    high_ = std::ceil(high_ / step_ + 0.1) * step_;
  }

  std::string draw() {
    const auto panels = static_cast<double>(std::max<std::size_t>(models_.size(), 1));
    svg_ = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}")"
        R"( font-family="sans-serif" font-size="12">{2}<rect width="{0}" height="{1}" fill="white"/>{2})",
        panels * (left_margin + panel_width + legend_width) - 30,
        top_margin + panel_height + bottom_margin, '\n');
    text(left_margin, 28, plot_->title, R"(font-size="16" font-weight="bold")");
    if (ks_.empty()) text(left_margin, top_margin, "No model that was tried has a k.");
    for (std::size_t at = 0; at < models_.size() && !ks_.empty(); ++at) {
      left_ = left_margin + static_cast<double>(at) * (left_margin + panel_width + legend_width);
      draw_axes(models_[at]);
      draw_series(models_[at]);
    }
    return svg_ + "</svg>\n";
  }

 private:
  /// On a logarithmic scale, with `all` one doubling past the largest number.
  [[nodiscard]] double x_of(std::int64_t k) const {
    const auto position = [&](std::int64_t value) {
      if (value != all) return std::log2(static_cast<double>(value));
      return ks_.size() == 1 ? 0 : std::log2(static_cast<double>(*std::next(ks_.rbegin()))) + 1;
    };
    const double first = position(*ks_.begin());
    const double span = position(*ks_.rbegin()) - first;
    return left_ + panel_width * (span > 0 ? 0.04 + 0.92 * (position(k) - first) / span : 0.5);
  }

  [[nodiscard]] double y_of(double score) const {
    return top_margin + panel_height * (high_ - score) / (high_ - low_);
  }

  void text(double x, double y, std::string_view words, std::string_view style = "") {
    svg_ +=
        fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, style, xml_text(words));
  }

  void line(double x1, double y1, double x2, double y2, std::string_view style) {
    svg_ += fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" {}/>\n", x1, y1, x2, y2, style);
  }

  void draw_axes(const std::string& model) {
    constexpr std::string_view grid = R"(stroke="#e2e2e2")";
    constexpr std::string_view centered = R"(text-anchor="middle")";
    constexpr double bottom = top_margin + panel_height;
    text(left_, top_margin - 12, model, R"(font-size="14" font-weight="bold")");
    const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step_) - 1e-9)));
    for (long tick = std::lround(low_ / step_); tick <= std::lround(high_ / step_); ++tick) {
      const double score = static_cast<double>(tick) * step_;
      line(left_, y_of(score), left_ + panel_width, y_of(score), grid);
      text(left_ - 6, y_of(score) + 4, fmt::format("{:.{}f}", score, decimals),
           R"(text-anchor="end")");
    }
    double labeled = 0;
    for (const std::int64_t k : ks_) {
      if (x_of(k) - labeled < 28) continue;
      labeled = x_of(k);
      line(labeled, top_margin, labeled, bottom, grid);
      text(labeled, bottom + 18, k == all ? "all" : std::to_string(k), centered);
    }
    text(left_ + panel_width / 2, bottom + 40, "k, the number of neighbors", centered);
    text(-(top_margin + panel_height / 2), left_ - 54,
         fmt::format("{} ({} is better)", plot_->score_name,
                     plot_->lower_is_better ? "lower" : "higher"),
         R"svg(text-anchor="middle" transform="rotate(-90)")svg");
  }

  [[nodiscard]] bool is_better(const Plot::Point& a, const Plot::Point& b) const {
    return plot_->lower_is_better ? a.score < b.score : a.score > b.score;
  }

  /// The legend has the best measure first, and a dot marks each one's best k.
  void draw_series(const std::string& model) {
    // Okabe and Ito's colors, which the color-blind can tell apart. Dashes give more.
    constexpr std::array colors{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                "#e69f00", "#56b4e9", "#000000"};
    constexpr std::array dashes{"none", "7 3", "2 3"};
    std::vector<std::pair<Plot::Point, const Plot::Series*>> ranked;
    const auto better = [&](const auto& a, const auto& b) { return is_better(a, b); };
    for (const Plot::Series& series : plot_->series) {
      if (series.model != model || series.points.empty()) continue;
      ranked.emplace_back(*std::min_element(series.points.begin(), series.points.end(), better),
                          &series);
    }
    std::sort(ranked.begin(), ranked.end(),
              [&](const auto& a, const auto& b) { return is_better(a.first, b.first); });
    const double legend = left_ + panel_width + 14;
    double y = top_margin + 8;
    for (const auto& [best, series] : ranked) {
      const std::size_t look = place_among(measures_, series->measure);
      const char* const color = colors[look % colors.size()];
      const std::string style =
          fmt::format(R"(fill="none" stroke="{}" stroke-width="2" stroke-dasharray="{}")", color,
                      dashes[look / colors.size() % dashes.size()]);
      svg_ += "<polyline points=\"";
      for (const auto& [k, score] : series->points)
        svg_ += fmt::format("{:.1f},{:.1f} ", x_of(k), y_of(score));
      svg_ += fmt::format("\" {}/>\n<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"4\" fill=\"{}\"/>\n",
                          style, x_of(best.k), y_of(best.score), color);
      line(legend, y, legend + 26, y, style);
      text(legend + 32, y + 4, fmt::format("{:.4f} {}", best.score, series->measure));
      y += 20;
    }
  }

  const Plot* plot_;
  std::vector<std::string> models_;
  std::vector<std::string> measures_;
  std::set<std::int64_t> ks_;
  double low_ = std::numeric_limits<double>::max();
  double high_ = 0;
  double step_ = 1;
  double left_ = 0;
  std::string svg_;
};

}  // namespace

std::string draw_svg(const Plot& plot) { return Canvas{plot}.draw(); }

}  // namespace nearkin::cli
