// Requests to Overflight. Whatever goes wrong is a Refusal whose message is fit to show.
export const site = document.body.dataset.site;
export const isOperator = document.body.dataset.role === "operator";
export const sitePage = (screen, id = site) => `/sites/${encodeURIComponent(id)}/${screen}`;
export const siteApi = (path, id = site) => `/api${sitePage(path, id)}`;

export const NO_CONTACT = "No contact with Overflight. Check the Wi-Fi.";

export class Refusal extends Error {
  // The status is 0 if no answer came.
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

// `body` is sent as JSON, unless it is a Blob.
export async function api(method, path, body, { timeoutMs = 30000, priority = "auto" } = {}) {
  const json = body !== undefined && !(body instanceof Blob);
  const headers = { "X-Overflight": "1", Accept: "application/json", ...(json && { "Content-Type": "application/json" }) };
  let response, answer;
  try {
    const signal = AbortSignal.timeout(timeoutMs);
    response = await fetch(path, { method, headers, body: json ? JSON.stringify(body) : body, signal, priority });
    answer = await response.json();
  } catch {
    if (response && !response.ok) throw new Refusal(`Overflight refused that (${response.statusText}).`, response.status);
    throw new Refusal(NO_CONTACT);
  }
  if (response.status === 401) location.assign("/join");
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}
