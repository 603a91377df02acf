// Sending a file in pieces. It goes on from what the server has: after a dropped connection by itself, and after a
// reload when the same file is chosen again.
import { api, Refusal } from "./api.js";
import { pause } from "./paced.js";

const PIECE = 2 * 2 ** 20, PIECE_TIMEOUT_MS = 90000, RETRY_MS = 1500;
const END = 32 * 1024;
const CRC_TABLE = Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

export class Unreadable extends Refusal {
  reason = "it cannot be read. Check that its card is in, and choose it again";

  constructor(file) {
    super(`${file.name} cannot be read. Check that its card is in, and choose it again.`, 400);
  }
}

// Resolves to the upload's id. `onProgress` is given the share that has arrived, from 0 to 1.
export async function upload(file, onProgress = () => {}, { signal } = {}) {
  const about = { name: file.name, size: file.size, key: `${file.lastModified}-${await checksum(file)}` };
  const begun = await patiently(() => api("POST", "/api/uploads", about), signal);
  let received = begun.received;
  onProgress(received / file.size);
  while (received < file.size) {
    const piece = new Blob([await bytesOf(file, received, received + PIECE)]);
    const path = `/api/uploads/${begun.id}?offset=${received}`;
    const send = () => api("PUT", path, piece, { timeoutMs: PIECE_TIMEOUT_MS, priority: "low" });
    ({ received } = await patiently(send, signal));
    onProgress(received / file.size);
  }
  return begun.id;
}

// Repeat a request for as long as no answer comes.
export async function patiently(request, signal) {
  for (;;) {
    signal?.throwIfAborted();
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof Refusal) || ![0, 502, 503, 504].includes(error.status)) throw error;
    }
    await pause(RETRY_MS);
  }
}

// The CRC-32 of the first and the last 32 KiB, which with the size tells one photo from another.
// A page on plain HTTP has no crypto.subtle.
export async function checksum(file) {
  let crc = -1;
  for (const start of [0, Math.max(file.size - END, 0)]) {
    for (const byte of await bytesOf(file, start, start + END)) crc = CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8);
  }
  return ~crc >>> 0;
}

// Read here, for fetch would report a card that was pulled out as a lost connection.
async function bytesOf(file, start, end) {
  try {
    return new Uint8Array(await file.slice(start, end).arrayBuffer());
  } catch {
    throw new Unreadable(file);
  }
}
