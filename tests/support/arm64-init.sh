# shellcheck shell=sh
# The first process of the host that on-arm64 starts. That script has filled the folder /job.
set -eu

share() {
    mkdir -p "$2"
    mount -t 9p -o "msize=512000,$3" "$1" "$2"
}

# The root's changes stay in memory.
share outside /outside ro,cache=loose
mkdir /changes /new
mount -t tmpfs tmpfs /changes
mkdir /changes/files /changes/work /changes/root
mount --bind "/outside$(cat /job/root)" /changes/root
mount -t overlay -o lowerdir=/changes/root,upperdir=/changes/files,workdir=/changes/work root /new

cd /new
mkdir -p dev proc sys tmp root
mount -t devtmpfs dev /dev
mount --bind /dev dev
mount -t proc proc proc
mount -t sysfs sys sys
mount -t tmpfs tmp tmp
mount -t binfmt_misc binfmt proc/sys/fs/binfmt_misc
ln -s /proc/self/fd dev/fd
ln -s fd/0 dev/stdin
ln -s fd/1 dev/stdout
ln -s fd/2 dev/stderr
while IFS= read -r folder; do
    mkdir -p ".$folder"
    mount --bind "/outside$folder" ".$folder"
done </job/visible
share here ".$(cat /job/here)" cache=mmap
ip link set lo up

mkfifo /input
cat /dev/vport* >/input &

# After a chroot alone, the kernel would refuse the command a user namespace.
mount --move . /
status=0
HOME=/root chroot . /bin/bash -c "$(cat /job/command)" </input >>/job/stdout 2>>/job/stderr ||
    status=$?
sync
echo $status >/job/status
poweroff -f
