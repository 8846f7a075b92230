// Offers the browser's time zone to an account that is still on UTC.

const DECLINED = "rpol-keeps-utc";
const form = document.getElementById("zone-offer");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const isPlace = zone.includes("/") && !zone.startsWith("Etc/");

if (isPlace && !localStorage.getItem(DECLINED)) {
  form.elements.time_zone.value = zone;
  form.elements.accept.textContent = `Use ${zone.split("/").pop().replaceAll("_", " ")} time`;
  form.hidden = false;
}

form.elements.decline.addEventListener("click", () => {
  localStorage.setItem(DECLINED, "yes");
  form.hidden = true;
});

// Stays on this page if the zone is saved. If not, the account page says why and lists the zones.
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
  if (response.redirected) location.reload();
  else form.submit();
});
