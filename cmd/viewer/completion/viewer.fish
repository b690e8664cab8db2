# Completion of Kernelscope's viewer for fish. The program itself says what fits.
function __kernelscope_viewer
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~/' "$HOME/" -- $words[1])
    set -l reply ($program --complete $words[2..] "$typed" 2>/dev/null)
    set -l flag (string match -r -- '^--[^=]*=' "$typed")
    set -l value (string replace -r -- '^--[^=]*=' '' "$typed")
    set -l found $reply[2..]
    switch "$reply[1]"
        case files
            set -a found (complete -C "__kernelscope_any_file $value")
        case folders
            set -a found (__fish_complete_directories "$value")
        case programs
            set -a found (complete -C "$value")
    end
    string join \n -- "$flag"$found
end
complete -c viewer -f -a '(__kernelscope_viewer)'
