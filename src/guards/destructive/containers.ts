import { isKnown } from "../../shell/word.js";
import { oncePerCall, type JudgedCommand, type Rule } from "../rule.js";

const ENGINES = "docker|podman|nerdctl|finch";

/** Deleting one of these by its name loses nothing, because its owner makes it again or it has finished. */
const PASSING = /^(po|pods?|jobs?)(\/|$)/;

function deletesLasting({ sorted, words }: JudgedCommand): boolean {
  const kind = words[words.indexOf("delete") + 1] ?? "";
  return !PASSING.test(kind) || sorted.has("--all -A --all-namespaces -l --selector");
}

/** Whether the call hands on a list of containers or images that no filter narrows. */
const listsEverything = oncePerCall(({ reading }) =>
  reading.commands.some(
    ({ args, isCaptured }) =>
      isCaptured && /^(ps|images|(container|image) (ls|list))( -[aq]+| --all| --quiet)+$/.test(args.join(" ")),
  ),
);

export const CONTAINER_RULES: readonly Rule[] = [
  {
    id: "container-volumes",
    reason: "{} would delete volumes and the data in them. Stop or remove the containers, and leave the volumes.",
    runs: [
      `${ENGINES} volume rm|remove|prune`,
      `${ENGINES} compose down|rm -v|--volumes`,
      "docker-compose|podman-compose down|rm -v|--volumes",
    ],
    examples: { match: ["docker volume rm db", "docker compose -f a.yml down -v"], pass: ["docker compose down"] },
  },
  {
    id: "container-prune",
    reason: "{} would delete containers or images of every project on this machine. Remove this project's by name.",
    runs: [
      `${ENGINES} system prune|reset`,
      `${ENGINES} container prune`,
      `${ENGINES} image prune -a|--all`,
      `${ENGINES} rm|rmi -a|--all`,
      "podman machine rm|reset",
    ],
    examples: { match: ["docker system prune -af"], pass: ["docker image prune -f", "docker rm -f web"] },
  },
  {
    id: "container-remove-all",
    reason:
      "this would remove every container or image on this machine. Remove this project's by name, or by a filter.",
    runs: [`${ENGINES} rm|rmi`, `${ENGINES} container|image rm`],
    when: ({ words }, scene) => !words.every(isKnown) && listsEverything(scene),
    examples: { match: ["docker rm -f $(docker ps -aq)"], pass: ["docker rm $(docker ps -qf name=test)"] },
  },
  {
    id: "kubernetes-delete",
    reason: "{} would delete resources of the cluster. See what would go with --dry-run=client, and ask the user.",
    runs: ["kubectl|oc|k delete"],
    when: deletesLasting,
    examples: {
      match: ["kubectl -n prod delete deploy web", "kubectl delete pods --all", "kubectl delete -f app.yaml"],
      pass: ["kubectl delete pod web-1", "kubectl delete ns a --dry-run=client"],
    },
  },
  {
    id: "kubernetes-teardown",
    reason: "{} would take down a node, a release or a cluster. Ask the user to run it.",
    runs: [
      "kubectl|oc drain",
      "kubectl replace --force",
      "helm|helm3 uninstall|delete|del|un",
      "helmfile destroy|delete",
      "eksctl|kops|minikube|kind delete",
      "k3d cluster delete",
      "kubeadm reset",
      "argocd app delete",
      "flux uninstall",
      "docker stack rm|remove|down",
    ],
    examples: { match: ["helm -n a uninstall web", "kubectl drain node-1"], pass: ["helm upgrade --install web ."] },
  },
];
