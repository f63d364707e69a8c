// One export each, so that a chunk carries only the paths that it draws.

export const chat = "M8 5h8q4 0 4 4v4q0 4-4 4h-5l-4 3v-3q-3-1-3-4V9q0-4 4-4";
export const check = "m5 13 5 5 9-11";
export const close = "m6 6 12 12M18 6 6 18";
export const copy = "M9 9h11v11H9zM5 15H4V4h11v1";
export const down = "M12 5v14m-6-6 6 6 6-6";
export const download = "M12 4v11m-5-5 5 5 5-5M5 20h14";
export const erase = "M9 5h12v14H9l-6-7zm3 4 6 6m0-6-6 6";
export const file = "M14 3H6v18h13V8zv5h5";
export const mic = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0m-7 7v3";
export const more = "M4 12a1 1 0 1 0 0-.1M11 12a1 1 0 1 0 0-.1M18 12a1 1 0 1 0 0-.1";
export const muted = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0m-7 7v3M4 3l16 18";
export const next = "m9 6 6 6-6 6";
export const retry = "M4 4v5h5M4.5 9A8 8 0 1 1 4 13";
export const send = "M12 19V5m-6 6 6-6 6 6";
export const sound = "M4 10v4m4-7v10m4-13v16m4-12v8m4-5v2";
export const stop = "M8 8h8v8H8z";
export const thumb = "M8 10v10H4V10h4l4-7q3 0 2 6h5q2 0 2 2l-2 7q-1 2-3 2H8";
