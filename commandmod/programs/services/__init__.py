"""Forges, containers, clusters and clouds, as tables of commands."""

BY_VERBS = (
    "doctl hcloud linode-cli vultr-cli scw civo oci ibmcloud aliyun openstack s3cmd mc azd sam serverless sls sst "
    "amplify eb eksctl kops argocd flux velero vercel netlify firebase koyeb neonctl pscale turso "
    "snow databricks stripe twilio sentry-cli nomad consul etcdctl tea"
)
HOMES = {
    "forges": "gh glab",
    "containers": "docker podman nerdctl docker-compose podman-compose",
    "clusters": "kubectl oc helm",
    "infrastructure": "terraform tofu terragrunt pulumi cdk cdktf",
    "clouds": "aws gcloud az",
    "storage": "gsutil rclone",
    "vendors": f"{BY_VERBS} heroku fly flyctl supabase wrangler bq railway vagrant kubeadm restic borg",
    "credentials": "security vault bao pass gopass secret-tool bw keyring gpg gpg2 age ansible-vault",
    "guard": "guard-check",
}
