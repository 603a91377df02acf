// The two projections under MGRS, on WGS 84. Each has forward(lon, lat) -> [east, north] and the inverse.
// UTM is Krüger's series in the third flattening, which to this order is good to a micrometre across a zone.
const { sin, cos, tan, atan, atan2, asin, sinh, cosh, atanh, hypot, sqrt, PI } = Math;
const RADIAN = PI / 180;
const MAJOR_M = 6378137, FLATTENING = 1 / 298.257223563;
const E = sqrt(FLATTENING * (2 - FLATTENING)), N = FLATTENING / (2 - FLATTENING);

const series = (rows) => rows.map((row, j) => row.reduce((sum, factor, k) => sum + factor * N ** (j + k + 1), 0));
const ALPHA = series([
  [1 / 2, -2 / 3, 5 / 16, 41 / 180], [13 / 48, -3 / 5, 557 / 1440], [61 / 240, -103 / 140], [49561 / 161280],
]);
const BETA = series([
  [1 / 2, -2 / 3, 37 / 96, -1 / 360], [1 / 48, 1 / 15, -437 / 1440], [17 / 480, -37 / 840], [4397 / 161280],
]);
const DELTA = series([[2, -2 / 3, -2, 116 / 45], [7 / 3, -8 / 5, -227 / 45], [56 / 15, -136 / 35], [4279 / 630]]);
const UTM_RADIUS_M = 0.9996 * MAJOR_M / (1 + N) * (1 + N ** 2 / 4 + N ** 4 / 64);
const UPS_RADIUS_M = 0.994 * 2 * MAJOR_M / sqrt((1 + E) ** (1 + E) * (1 - E) ** (1 - E));
const FALSE_EAST_M = 5e5, SOUTHERN_FALSE_NORTH_M = 1e7, POLE_M = 2e6;

const conformal = (phi) => atan(sinh(atanh(sin(phi)) - E * atanh(E * sin(phi))));
const geodetic = (chi) => DELTA.reduce((phi, delta, j) => phi + delta * sin(2 * (j + 1) * chi), chi);

function kruger(terms, sign, xi, eta) {
  return terms.reduce(([along, across], term, j) => {
    const k = 2 * (j + 1);
    return [along + sign * term * sin(k * xi) * cosh(k * eta), across + sign * term * cos(k * xi) * sinh(k * eta)];
  }, [xi, eta]);
}

export function utm(zone, south) {
  const meridian = 6 * zone - 183, falseNorthM = south ? SOUTHERN_FALSE_NORTH_M : 0;
  return {
    forward(lon, lat) {
      const chi = conformal(lat * RADIAN), lambda = (lon - meridian) * RADIAN;
      const [xi, eta] = kruger(ALPHA, 1, atan2(tan(chi), cos(lambda)), atanh(cos(chi) * sin(lambda)));
      return [FALSE_EAST_M + UTM_RADIUS_M * eta, falseNorthM + UTM_RADIUS_M * xi];
    },
    inverse(east, north) {
      const [xi, eta] = kruger(BETA, -1, (north - falseNorthM) / UTM_RADIUS_M, (east - FALSE_EAST_M) / UTM_RADIUS_M);
      return [meridian + atan2(sinh(eta), cos(xi)) / RADIAN, geodetic(asin(sin(xi) / cosh(eta))) / RADIAN];
    },
  };
}

// The inverse gives longitudes within 180 degrees of `nearLon`.
export function ups(south, nearLon = 0) {
  const sign = south ? -1 : 1;
  return {
    forward(lon, lat) {
      const radius = UPS_RADIUS_M * tan(PI / 4 - conformal(sign * lat * RADIAN) / 2);
      return [POLE_M + radius * sin(lon * RADIAN), POLE_M - sign * radius * cos(lon * RADIAN)];
    },
    inverse(east, north) {
      const x = east - POLE_M, y = sign * (POLE_M - north), lon = atan2(x, y) / RADIAN;
      const lat = sign * geodetic(PI / 2 - 2 * atan(hypot(x, y) / UPS_RADIUS_M)) / RADIAN;
      return [lon + 360 * Math.round((nearLon - lon) / 360), lat];
    },
  };
}
