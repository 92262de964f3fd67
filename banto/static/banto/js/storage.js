// localStorage, which throws when it is full or switched off. Forgetting is better than failing.

export function recall(key) {
  try {
    return localStorage.getItem(`banto:${key}`);
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    if (value) localStorage.setItem(`banto:${key}`, value);
    else localStorage.removeItem(`banto:${key}`);
  } catch {}
}
