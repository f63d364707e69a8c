export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export function jsonOrText(text: string): unknown {
  return isJson(text) ? JSON.parse(text) : text;
}
