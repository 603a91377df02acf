export const degrees = (celsius) => `${celsius.toFixed(1).replace("-", "\u2212")} °C`;
export const called = (material) => material[0].toUpperCase() + material.slice(1).replaceAll("_", " ");

const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");
export const clock = (minutes) => `${twoDigits(minutes / 60)}:${twoDigits(minutes % 60)}`;
export const zone = (minutes) => (minutes < 0 ? "-" : "+") + clock(Math.abs(minutes));
