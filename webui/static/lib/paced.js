// Work that is asked for more often than it should be done.
import { Refusal } from "./api.js";

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// A function that asks for `work`: at once if it has rested, and otherwise once more after. A refusal is tried again.
export function paced(work, restMs) {
  let wanted = false, working = false;
  return async () => {
    wanted = true;
    if (working) return;
    working = true;
    while (wanted) {
      wanted = false;
      try {
        await work();
      } catch (error) {
        if (error instanceof Refusal) wanted ||= error.status === 0;
        else reportError(error);
      }
      await pause(restMs);
    }
    working = false;
  };
}
