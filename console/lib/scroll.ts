/** Within this many pixels of its end, a log follows what is added. */
const FOLLOW_DISTANCE = 64;

export const isNearEnd = (box: Element) =>
  box.scrollHeight - box.scrollTop - box.clientHeight < FOLLOW_DISTANCE;
