// Light or dark: as the system has it, unless the switch says otherwise.

export const THEMES = ['system', 'light', 'dark'];

export const theme = () => document.documentElement.dataset.theme;

export function setTheme(name) {
  document.documentElement.dataset.theme = name;
  localStorage.setItem('theme', name);
}

function recall() {
  document.documentElement.dataset.theme = THEMES.find((name) => name === localStorage.getItem('theme')) ?? 'system';
}

addEventListener('storage', recall);
recall();
