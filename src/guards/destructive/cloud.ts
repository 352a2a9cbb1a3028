import type { JudgedCommand, Rule } from "../rule.js";

const TERRAFORM = "terraform|tofu|terragrunt";

/** AWS operations that delete what is passing or only describes something else. */
const AWS_PASSING = /^delete-(message(-batch)?|tags|object-tagging|bucket-tagging)$/;

/** gcloud and az put the verb after any number of groups. */
function hasDeletingVerb({ words }: JudgedCommand): boolean {
  const verb = words.find((word) =>
    /^(delete(-batch)?|destroy|purge|list|describe|show|create|update|deploy|help|read|get.*|set)$/.test(word),
  );
  return (
    /^(delete|destroy|purge)/.test(verb ?? "") && !/^(config|configure|extension|components)$/.test(words[0] ?? "")
  );
}

const removesNamedObjects = ({ words, sorted }: JudgedCommand): boolean =>
  words.includes("rm") && !sorted.has("-r -R -a -I --recursive") && !words.some((word) => word.includes("*"));

export const CLOUD_RULES: readonly Rule[] = [
  {
    id: "infrastructure-destroy",
    reason: "{} would destroy infrastructure. Show the user a plan or a preview, and let them run it.",
    runs: [
      `${TERRAFORM} destroy|destroy-all`,
      `${TERRAFORM} apply -destroy|--destroy`,
      "terragrunt run-all|run destroy",
      "pulumi destroy|down",
      "cdk|aws-cdk|cdktf|vagrant destroy",
      "serverless|sls|sst remove",
      "sam|amplify delete",
      "azd down",
    ],
    examples: {
      match: ["terraform -chdir=a destroy", "pulumi down -y"],
      pass: ["terraform plan -destroy", "terraform apply"],
    },
  },
  {
    id: "infrastructure-state",
    reason: "{} would drop state, and with it the record of what exists. Ask the user to run it.",
    runs: [
      `${TERRAFORM} state rm`,
      `${TERRAFORM} state push -force`,
      `${TERRAFORM} workspace delete`,
      "pulumi stack rm",
      "pulumi state delete",
    ],
    when: ({ sorted }) => !sorted.has("-dry-run"),
    examples: { match: ["terraform state rm a.b", "pulumi stack rm dev"], pass: ["terraform state list"] },
  },
  {
    id: "aws-delete",
    reason: "this would delete AWS resources. Describe or list them, and ask the user to delete them.",
    runs: ["aws * delete*|terminate-*|batch-delete-*|purge-*|deregister-image|schedule-key-deletion|close-account"],
    when: ({ words }) => !words.some((word) => AWS_PASSING.test(word)),
    examples: {
      match: ["aws --profile p ec2 terminate-instances --instance-ids i-1", "aws rds delete-db-instance"],
      pass: ["aws ec2 describe-instances", "aws sqs delete-message"],
    },
  },
  {
    id: "bucket-delete",
    reason: "{} would delete a bucket or many of its objects. List them, or use a dry run, and ask the user.",
    runs: [
      "aws s3 rb",
      "aws s3 rm --recursive",
      "aws s3 sync --delete",
      "gsutil rb",
      "gsutil rm",
      "gsutil rsync -d",
      "gcloud storage rm",
      "gcloud alpha|beta storage rm",
      "gcloud storage rsync --delete-unmatched-destination-objects",
      "az storage remove",
      "azcopy rm|remove --recursive",
      "rclone purge|delete",
      "s3cmd|mc rb",
    ],
    when: (command) => !(command.program === "gsutil" && command.sorted.has("-n")) && !removesNamedObjects(command),
    examples: {
      match: ["aws s3 rm s3://b --recursive", "gsutil -m rm -r gs://b"],
      pass: ["aws s3 rm s3://b/a.txt", "gsutil rm gs://b/a.txt", "aws s3 sync . s3://b --delete --dryrun"],
    },
  },
  {
    id: "cloud-delete",
    reason: "{} would delete cloud resources. Describe or list them, and ask the user to delete them.",
    runs: ["gcloud|az|doctl"],
    when: hasDeletingVerb,
    examples: {
      match: ["gcloud sql instances delete a", "az group delete -n a --yes"],
      pass: ["gcloud compute instances list", "gcloud config configurations delete a"],
    },
  },
  {
    id: "hosting-delete",
    reason: "{} would delete an app, its data or a published package. Ask the user to run it.",
    runs: [
      "heroku apps:destroy|destroy|pg:reset|addons:destroy",
      "fly|flyctl destroy",
      "fly|flyctl apps|volumes|volume destroy|delete",
      "vercel remove|rm",
      "netlify sites:delete",
      "firebase firestore:delete|database:remove",
      "wrangler delete",
      "wrangler d1 delete",
      "supabase projects delete",
      "bq rm",
      "npm|pnpm unpublish",
    ],
    examples: { match: ["heroku pg:reset -a a", "npm unpublish a --force"], pass: ["fly deploy"] },
  },
  {
    id: "github-delete",
    reason: "{} would delete something on the server for everyone. Close or archive it, or ask the user.",
    runs: [
      "gh|glab repo|release|issue|gist|secret|variable|project|ssh-key|gpg-key|codespace delete|delete-asset|remove",
      "gh repo deploy-key delete",
      "gh api -X=DELETE|--method=DELETE|-X=delete|--method=delete",
      "gh repo sync --force",
    ],
    examples: {
      match: ["gh repo delete a/b --yes", "gh api -X DELETE repos/a/b"],
      pass: ["gh pr merge --delete-branch", "gh issue create --title delete"],
    },
  },
];
