#pragma once

// The template front door: Eigen matrices, indices and compile-time choices. For ids, files and
// run-time choices, include <nearkin/recommender.hpp>.

#include "nearkin/models/baseline.hpp"
#include "nearkin/models/ease.hpp"
#include "nearkin/models/knn.hpp"
#include "nearkin/models/popular.hpp"
#include "nearkin/similarity/measures.hpp"
