#pragma once

// Every built-in measure.

#include "nearkin/similarity/asymmetric.hpp"
#include "nearkin/similarity/chebyshev.hpp"
#include "nearkin/similarity/cosine.hpp"
#include "nearkin/similarity/dense_mahalanobis.hpp"
#include "nearkin/similarity/jaccard.hpp"
#include "nearkin/similarity/mahalanobis.hpp"
#include "nearkin/similarity/minkowski.hpp"
#include "nearkin/similarity/pearson.hpp"
#include "nearkin/similarity/tversky.hpp"
