function [seconds, results] = timed(name, calls, count)
%TIMED Call a function once for each cell of arguments in calls, asking for count outputs.
%   seconds is the quickest of a few rounds, each from the same random state.

f = str2func(name);
state = rand('twister');
results = cell(1, numel(calls));
outputs = cell(1, count);
seconds = Inf;
spent = 0;
while spent < 0.2
    rand('twister', state);
    start = tic;
    for k = 1:numel(calls)
        [outputs{:}] = f(calls{k}{:});
        results{k} = outputs;
    end
    elapsed = toc(start);
    seconds = min(seconds, elapsed);
    spent = spent + elapsed;
end

end
