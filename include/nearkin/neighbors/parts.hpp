#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nearkin/neighbors/graph_archive.hpp"
#include "nearkin/neighbors/search.hpp"

namespace nearkin {

/// The rows from `first` up to, but not including, `last`.
struct RowRange {
  Index first = 0;
  Index last = 0;

  /// Part `part` of `parts`, from 0, with about equal numbers of entries in each.
  [[nodiscard]] static RowRange share(const Vectors& vectors, int part, int parts) {
    detail::require(part >= 0 && part < parts, "part", part,
                    detail::concat("0 or more, and below ", parts));
    const std::vector<std::size_t>& offsets = vectors.rows().offsets;
    const auto start_of = [&](int number) {
      if (number == parts) return vectors.size();
      const std::size_t entry =
          offsets.back() * static_cast<std::size_t>(number) / static_cast<std::size_t>(parts);
      return static_cast<Index>(std::lower_bound(offsets.begin(), offsets.end(), entry) -
                                offsets.begin());
    };
    return {start_of(part), start_of(part + 1)};
  }
};

/// The neighbors of a range of rows, and what they were worked out from.
struct GraphPart {
  RowRange rows;
  /// Checksums of the matrix, and of the options and the measure.
  std::uint64_t data = 0;
  std::uint64_t settings = 0;
  Simd simd = Simd::portable;
  /// It has every row, but those outside the range are empty.
  NeighborGraph graph;

  /// Atomic and checksummed, like a model file.
  void save(const std::filesystem::path& path) const {
    detail::save_archive(path, version, [&](detail::ArchiveWriter& out) { write(out); });
  }
  [[nodiscard]] std::string to_bytes() const {
    return detail::archive_bytes(version, [&](detail::ArchiveWriter& out) { write(out); });
  }

  /// Both throw `DataError` for anything but a whole part.
  [[nodiscard]] static GraphPart load(const std::filesystem::path& path) {
    return read({path, version});
  }
  [[nodiscard]] static GraphPart from_bytes(std::string_view bytes) {
    return read(detail::ArchiveReader::from_bytes(bytes, version, "the part"));
  }

 private:
  static constexpr std::uint32_t version = 1;
  static constexpr std::string_view title = "part of a neighbor graph";

  void write(detail::ArchiveWriter& out) const {
    out.write(title);
    out.write(rows);
    out.write(data);
    out.write(settings);
    out.write(simd);
    out.write(graph.axis);
    out.write(graph.cut);
    detail::write_neighbors(out, graph);
  }

  static GraphPart read(detail::ArchiveReader in) {
    if (in.read<std::string>() != title) in.refuse("it is not a part of a neighbor graph");
    GraphPart part{in.read<RowRange>(),
                   in.read<std::uint64_t>(),
                   in.read<std::uint64_t>(),
                   in.read_enum(Simd::portable),
                   {}};
    const Axis axis = in.read_enum(Axis::items);
    part.graph = detail::read_neighbors(in, axis, in.read_enum(Cut::target));
    in.finish();
    detail::check_graph(part.graph, part.graph.rows());
    return part;
  }
};

namespace detail {

template <class Array>
[[nodiscard]] std::uint64_t checksum_of(const Array& values, std::uint64_t seed) {
  const void* const bytes = values.data();
  return checksum({static_cast<const char*>(bytes), values.size() * sizeof *values.data()}, seed);
}

/// A host's measure has no name, so every part also searches these rows, and is known by what it
/// finds there.
[[nodiscard]] inline std::vector<Index> witness_rows(const SparseRows& rows) {
  constexpr std::size_t witnesses = 16;
  std::vector<Index> longest;
  for (std::size_t group = 0; group < witnesses; ++group) {
    auto row = static_cast<Index>(rows.rows() * group / witnesses);
    const auto last = static_cast<Index>(rows.rows() * (group + 1) / witnesses);
    if (row == last) continue;
    longest.push_back(row);
    for (; row < last; ++row) {
      if (rows.degree(row) > rows.degree(longest.back())) longest.back() = row;
    }
  }
  return longest;
}

[[nodiscard]] inline GraphPart search_part(const Scorer& scorer, RowRange range,
                                           SearchOptions options) {
  const SparseRows& rows = scorer.rows();
  require(range.first <= range.last && range.last <= rows.rows(), "the range of rows",
          concat(range.first, " to ", range.last), concat("one within 0 to ", rows.rows()));
  require(!options.rows, "rows", "set", "none, as the range says which");
  const std::vector<Index> witnesses = witness_rows(rows);
  options.rows = witnesses;
  for (Index row = range.first; row < range.last; ++row) options.rows->push_back(row);
  GraphPart part{range, 0, 0, resolve(options.execution.simd), search(scorer, options)};

  part.data = checksum_of(rows.values, checksum_of(rows.indices, checksum_of(rows.offsets, 0)));
  const NeighborRules& rules = scorer.rules();
  const std::string stated =
      concat(noun(scorer.axis()), ' ', options.keep, ' ', rules.min_overlap, ' ', rules.shrink, ' ',
             lowest_key(rules), rules.cut == Cut::source ? " source" : " target");
  part.settings = checksum_of(scorer.prepared_entries(), checksum(stated, 0));
  for (const Index row : witnesses) {
    part.settings = checksum_of(part.graph[row], part.settings);
    if (row < range.first || row >= range.last) part.graph.sizes[row] = 0;
  }
  return part;
}

inline void check_same_origin(const GraphPart& part, const GraphPart& first) {
  const auto refuse = [&](std::string_view how) {
    throw DataError{concat("the part with rows ", part.rows.first, " to ", part.rows.last, how,
                           " than the part with rows ", first.rows.first, " to ", first.rows.last)};
  };
  if (part.data != first.data || part.graph.rows() != first.graph.rows()) {
    refuse(" comes from other data");
  }
  if (part.simd != first.simd) refuse(" took another kernel path");
  if (part.settings != first.settings) refuse(" comes from other settings, or another build,");
}

}  // namespace detail

/// `find_neighbors` for a range of rows, such as one machine's share. It needs the whole matrix.
template <Measure M>
[[nodiscard]] GraphPart find_part(const Vectors& vectors, const M& measure, RowRange rows,
                                  const SearchOptions& options = {}) {
  return detail::search_part(*detail::make_scorer(measure, vectors, options.rules), rows, options);
}

/// Joins parts, in any order, into the graph that one search gives, to the bit. Throws `DataError`
/// if they come from different data, settings or kernel paths, or leave a gap, or overlap.
[[nodiscard]] inline NeighborGraph merge_parts(std::span<const GraphPart> parts) {
  if (parts.empty()) throw DataError{"there are no parts to merge"};
  const NeighborGraph& shape = parts.front().graph;
  std::vector<const NeighborGraph*> owners(shape.rows());
  std::vector<Index> sizes(shape.rows());
  for (const GraphPart& part : parts) {
    detail::check_same_origin(part, parts.front());
    for (Index row = part.rows.first; row < part.rows.last; ++row) {
      if (row >= owners.size() || owners[row] != nullptr) {
        throw DataError{detail::concat("row ", row, " is in two parts, or outside the matrix")};
      }
      owners[row] = &part.graph;
      sizes[row] = part.graph.sizes[row];
    }
  }
  NeighborGraph graph = NeighborGraph::with_sizes(shape.axis, shape.cut, std::move(sizes));
  for (Index row = 0; row < graph.rows(); ++row) {
    if (owners[row] == nullptr) throw DataError{detail::concat("no part has row ", row)};
    const std::span<const Neighbor> found = (*owners[row])[row];
    std::copy(found.begin(), found.end(), graph.writable(row).begin());
  }
  return graph;
}

}  // namespace nearkin
