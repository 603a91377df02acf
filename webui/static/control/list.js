// The list of points, what to do next, and Apply.
import { byId, element, icon, onPress, setText } from "../lib/dom.js";
import { doing, isUnderWay, orderModel, watchModel } from "../model/making.js";
import { linkTo, watchControl } from "./store.js";
import { accuracyOf, errorOf, note, standing } from "./wording.js";

function row(point, applied) {
  const line = (text, className) => text && element("span", { className: `small ${className}` }, text);
  const about = element("span", { className: "grow" }, element("strong", {}, point.label), line(standing(point), "quiet"),
    line(errorOf(point, applied), ""), ...point.faults.map((fault) => line(fault, "fault")));
  const state = point.faults.length ? "faulty" : point.ready ? "ready" : "unready";
  const sign = icon({ faulty: "warning", ready: "tick", unready: "crosshair" }[state]);
  return element("li", {}, element("a", { href: linkTo(point.label), className: `row ${state}` }, sign, about, icon("onward")));
}

function showWork(job) {
  const work = byId("work"), failed = job?.state === "failed";
  work.hidden = !(isUnderWay(job) || failed);
  if (work.hidden) return;
  setText(work.firstElementChild, failed ? `The model was not made. ${job.message}` : doing(job));
  work.firstElementChild.className = failed ? "note poor small" : "";
  Object.assign(work.lastElementChild, { hidden: failed, value: job.share ?? 0 });
}

export function showList() {
  let overview = null, job = null;
  function showApply() {
    if (!overview) return;
    const ready = overview.advice.some(({ tone }) => tone === "good");
    byId("apply").disabled = !overview.can_apply || overview.applied;
    setText(byId("apply"), overview.applied && overview.can_apply ? "Applied" : isUnderWay(job) ? "Apply again" : "Apply");
    byId("apply").classList.toggle("primary", ready && !isUnderWay(job));
    byId("add").classList.toggle("primary", !overview.points.length);
    const advice = overview.advice.filter(({ tone }) => !(tone === "good" && isUnderWay(job)));
    byId("advice").replaceChildren(...advice.map(({ text, tone }) => note(text, tone)));
  }
  watchControl((fresh) => {
    if (fresh === overview) return;
    const { points, applied } = overview = fresh, accuracy = applied ? accuracyOf(points) : "";
    byId("points").replaceChildren(...points.map((point) => row(point, applied)));
    Object.assign(byId("accuracy"), { hidden: !accuracy, textContent: accuracy });
    byId("download").hidden = !points.length;
    showApply();
  });
  watchModel((_, latest) => {
    showWork(job = latest);
    showApply();
  });
  onPress(byId("apply"), async () => {
    await orderModel();
    document.querySelector(".sheet-body").scrollTo(0, 0);
  });
}
