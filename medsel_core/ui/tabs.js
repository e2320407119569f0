// Runs whenever this tab's study changes, as on Clear data, and has the browser's other tabs follow it.
{
  const study = document.currentScript.dataset.study;
  if (!window.medselTabs) {
    window.medselTabs = new BroadcastChannel("medsel");
    window.medselTabs.onmessage = ({ data }) => data === window.medselStudy || location.reload();
  } else if (study !== window.medselStudy) {
    window.medselTabs.postMessage(study);
  }
  window.medselStudy = study;
}
