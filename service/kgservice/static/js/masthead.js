// The controls at the top of every page.

const root = document.documentElement;
const toggle = document.getElementById("theme");
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches);

function applyTheme() {
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  root.classList.toggle("dark-mode", isDark()); // Swagger UI looks for this class
  toggle.textContent = isDark() ? "Light theme" : "Dark theme";
}

toggle.addEventListener("click", () => {
  // Coming back to the system's theme means following the system again.
  if (isDark() === systemIsDark.matches) localStorage.setItem("theme", isDark() ? "light" : "dark");
  else localStorage.removeItem("theme");
  applyTheme();
});
systemIsDark.addEventListener("change", applyTheme);
applyTheme();

export const main = document.querySelector("main");

// This is a button, because a link to #main would change the route.
document.getElementById("skip").addEventListener("click", () => main.focus());
