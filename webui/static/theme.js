// Not a module, so that it runs before the first paint: a white flash would cost its user their night vision.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "day";
