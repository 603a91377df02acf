// Measurements in words.
import { distance } from "../lib/format.js";

const MILS = 6400;

// `style` is such as "mils grid". It is never rounded up to a whole circle.
export function bearing(leg, style) {
  const [unit, north] = style.split(" "), degrees = leg[`${north}_deg`], mark = north[0].toUpperCase();
  if (degrees === null) return "–";
  if (unit === "mils") return `${String(Math.round(degrees * MILS / 360) % MILS).padStart(4, "0")} mils ${mark}`;
  return `${String(Math.round(degrees) % 360).padStart(3, "0")}° ${mark}`;
}

export function volume(m3) {
  if (m3 >= 1e6) return `${(m3 / 1e6).toPrecision(3)}M m³`;
  return `${m3 < 10 ? m3.toFixed(1) : m3.toLocaleString("en", { maximumSignificantDigits: m3 < 100 ? 2 : 3 })} m³`;
}

// A small gap is never called none, nor a large one all.
const unmapped = (share) =>
  share > 0 && `${Math.min(Math.max(Math.round(100 * share), 1), share < 1 ? 99 : 100)}% unmapped`;
const joined = (...parts) => parts.filter(Boolean).join(" · ");

export function aboutProfile(profile) {
  if (!profile) return "No heights: this ground is unmapped";
  const { climb_m, descent_m, steepest_deg, unmapped_share } = profile;
  const metres = (m) => `${m.toFixed(m < 10 ? 1 : 0)} m`;
  const steepest = steepest_deg !== null && `steepest ${steepest_deg.toFixed(0)}°`;
  return joined(`↑${metres(climb_m)} ↓${metres(descent_m)}`, steepest, unmapped(unmapped_share));
}

export function aboutArea({ perimeter_m, volume }) {
  const gaps = volume ? unmapped(volume.unmapped_share) : "too little mapped for volume";
  return joined(`Perimeter ${distance(perimeter_m)}`, gaps);
}

export function aboutCompass({ declination_deg, date, date_assumed, weak }) {
  return [
    `Magnetic north is ${Math.abs(declination_deg).toFixed(1)}° ${declination_deg < 0 ? "west" : "east"} of true.`,
    date_assumed ? ` That assumes it is ${date}: the computer's date is out of range.` : "",
    weak ? " A compass is unreliable this near the magnetic pole." : "",
  ].join("");
}
